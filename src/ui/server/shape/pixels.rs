//! Makes a picture of an array of numbers.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

const MOST_PIXELS: usize = 1_000_000;
/// Numbers that all stay below this are codes or counts, which would look black as levels of 255.
const DIMMEST_PEAK: f64 = 32.0;

pub enum Channels {
    /// A plane for each of red, green and blue.
    First,
    /// This many numbers for each pixel.
    Last(usize),
}

/// The `data:` address of a BMP file, which is a short header and then the pixels as they are.
pub fn bitmap(cells: &[&Value], height: usize, width: usize, channels: Channels) -> Option<String> {
    const HEADER_BYTES: i32 = 54;
    const ONE_PLANE_OF_32_BITS: i32 = 1 | 32 << 16;
    let area = Some(height * width).filter(|area| *area <= MOST_PIXELS)?;
    let position = |pixel: usize, channel: usize| match channels {
        Channels::First => channel * area + pixel,
        Channels::Last(count) => pixel * count + channel.min(count - 1),
    };
    let number = |cell: &Value| cell.as_f64().or(cell.as_bool().map(f64::from));
    let blue_green_red: Vec<f64> = (0..area)
        .flat_map(|pixel| [2, 1, 0].map(|channel| number(cells[position(pixel, channel)])))
        .collect::<Option<_>>()?;
    let (black, white) = range_of(&blue_green_red);
    let level = |number: f64| (255.0 * (number - black) / (white - black)).round() as u8;

    let (height, width) = (height as i32, width as i32);
    // A negative height puts the first row on top.
    let header = [HEADER_BYTES + 4 * width * height, 0, HEADER_BYTES, 40, width, -height, ONE_PLANE_OF_32_BITS];
    let mut bytes = b"BM".to_vec();
    bytes.extend(header.into_iter().flat_map(i32::to_le_bytes));
    bytes.resize(HEADER_BYTES as usize, 0);
    bytes.extend(blue_green_red.chunks(3).flat_map(|pixel| [level(pixel[0]), level(pixel[1]), level(pixel[2]), 255]));
    Some(format!("data:image/bmp;base64,{}", STANDARD.encode(bytes)))
}

/// The numbers that stand for black and white: 0 and 1, 0 and 255, or else the least and the greatest.
fn range_of(numbers: &[f64]) -> (f64, f64) {
    let least = numbers.iter().copied().fold(0.0, f64::min);
    let greatest = numbers.iter().copied().fold(0.0, f64::max);
    if least == 0.0 && greatest <= 1.0 {
        (0.0, 1.0)
    } else if least == 0.0 && (DIMMEST_PEAK..=255.0).contains(&greatest) {
        (0.0, 255.0)
    } else {
        (least, greatest)
    }
}
