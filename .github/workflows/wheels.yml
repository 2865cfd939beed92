# Builds the pip package for Linux, macOS and Windows, and keeps the wheels as artifacts. It publishes nothing.
name: Wheels

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: scripts/space
      - uses: actions/upload-artifact@v4
        with: { name: page, path: dist }

  wheel:
    needs: page
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: page, path: dist }
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - uses: PyO3/maturin-action@v1
        env:
          PLAYGROUND_PAGE: dist
        with:
          args: --release --locked --out wheels
          manylinux: 2_28
          docker-options: --env PLAYGROUND_PAGE=dist
      - name: Test the installed wheel
        shell: bash
        run: |
          pip install wheels/*.whl pytest
          cp -R tests/python/wheel/test_gymnasium.py "$RUNNER_TEMP"
          cd "$RUNNER_TEMP" && pytest test_gymnasium.py
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheels
