"""Turns what Gymnasium's `render` returns into text that the page can show."""

import base64
import io
import struct
import zlib
from typing import Any

import numpy as np

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# By the number of channels: grey, RGB and RGBA.
PNG_COLOUR_TYPES = {1: 0, 3: 2, 4: 6}


def picture_of(frame: Any) -> str | None:
    """A text as it is, with any of a terminal's colour codes, or an array of pixels as the address of a PNG."""
    if isinstance(frame, io.StringIO):
        return frame.getvalue()
    if frame is None or isinstance(frame, str):
        return frame
    return "data:image/png;base64," + base64.b64encode(png_of(np.atleast_3d(frame))).decode()


def png_of(pixels: Any) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, channels = pixels.shape
    if pixels.dtype.kind == "f" and pixels.max() <= 1:
        pixels = pixels * 255
    header = struct.pack(">IIBBBBB", width, height, 8, PNG_COLOUR_TYPES[channels], 0, 0, 0)
    # Each row starts with the number of its filter, which is none.
    rows = b"".join(b"\0" + row.tobytes() for row in pixels.clip(0, 255).astype(np.uint8))
    return PNG_SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
