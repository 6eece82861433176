# Checks each change. `cargo xtask` fetches the driver, the validators and the other tools with micromamba.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: lint
            run: |
              cargo fmt --all --check
              cargo clippy --locked --workspace --all-targets -- -D warnings
              cargo xtask lint
          - name: tests
            run: |
              sudo apt-get update
              sudo apt-get install --yes --no-install-recommends llvm libclang-dev cmake ninja-build python3-venv
              cargo xtask test
          - name: wasm
            run: |
              rustup target add wasm32-unknown-unknown
              cargo xtask wasm
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup update stable --no-self-update
      - run: ${{ matrix.run }}

  # The tests that need no driver. Windows on Arm switches stacks in the portable way.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, windows-11-arm, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo test --locked --package hlslc-stack --package hlslc --package hlslc-container --package hlslc-dxcompiler --package hlslc-build
      - run: cargo test --locked --package hlslc-cli --test command
      - run: cargo test --locked --package hlslc-cli --test project -- building faults keeping stored
