# Builds an archive on each system. A tag such as v0.1.0 also makes a draft release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  crates:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: cargo package --locked --workspace --exclude xtask --exclude hlslc-tests --exclude hlslc-wasm-test --exclude hlslc-example-vulkan

  archive:
    strategy:
      fail-fast: false
      matrix:
        # The shared library needs the glibc that it was built with or a later one, so Linux is an old one.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo test --locked --release --package hlslc-container --package hlslc-dxcompiler
      - run: cargo test --locked --release --package hlslc-cli --test command
      - run: cargo xtask dist
      - name: Compile a shader for both targets with the archive's command
        run: |
          folder=$(echo target/dist/*/)
          "$folder/bin/hlslc" -T ps_6_0 examples/lighting.hlsl -Fo target/lighting.dxil
          "$folder/libexec/hlslc/dxc" -T ps_6_0 examples/lighting.hlsl -Fo target/lighting.spv -spirv
      - name: Package the VS Code extension with that command in it
        run: |
          cargo xtask vsix --program target/dist/*/bin/hlslc${{ runner.os == 'Windows' && '.exe' || '' }}
          cp target/hlslc.vsix "target/dist/$(basename target/dist/*/).vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
            target/dist/*.vsix
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [crates, archive]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - run: sha256sum hlslc-* > SHA256SUMS
        working-directory: archives
      - run: gh release create "$GITHUB_REF_NAME" archives/* --draft --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
