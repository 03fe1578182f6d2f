name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      # With no GPU, Linux draws with lavapipe, Windows with WARP, and macOS with its virtual Metal device.
      - run: .ci/run
      - run: cargo build --release --locked
      - name: Draw the demo from an empty folder
        run: |
          mkdir dist empty
          cp target/release/palletview${{ runner.os == 'Windows' && '.exe' || '' }} README.md LICENSE-MIT LICENSE-APACHE dist
          (cd empty && ../dist/palletview render demo:avatar --profile all -o avatar.png)
          tar -czf "palletview-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: palletview-${{ runner.os }}-${{ runner.arch }}
          path: palletview-*.tar.gz
