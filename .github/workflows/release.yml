# Makes a release of a version tag. It uses no cache, so nothing from another run can get into what is released.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: scripts/release.sh check-tag "$GITHUB_REF_NAME"

  binary:
    needs: version
    strategy:
      matrix:
        # With the C library linked in, a binary also runs on older systems and in any container.
        include:
          - runner: ubuntu-24.04
            target: x86_64-unknown-linux-gnu
            rustflags: -C target-feature=+crt-static
          - runner: ubuntu-24.04-arm
            target: aarch64-unknown-linux-gnu
            rustflags: -C target-feature=+crt-static
          - runner: macos-15-intel
            target: x86_64-apple-darwin
          - runner: macos-15
            target: aarch64-apple-darwin
          - runner: windows-2025
            target: x86_64-pc-windows-msvc
            rustflags: -C target-feature=+crt-static
            extension: .exe
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      EXTENSION: ${{ matrix.extension }}
      RUSTFLAGS: ${{ matrix.rustflags }}
      CARGO_PROFILE_RELEASE_STRIP: symbols
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Naming the target keeps RUSTFLAGS from the procedural macros, which cannot be linked statically.
      - run: cargo build --release --locked --package groundcheck-cli --target "$TARGET"
      - run: scripts/release.sh binary "target/$TARGET/release/groundcheck$EXTENSION"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/assets
          if-no-files-found: error

  packages:
    needs: version
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm run build
      - run: scripts/release.sh packages
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: target/assets
          if-no-files-found: error

  # The only job that can write to the repository. It runs none of the project's dependencies.
  publish:
    needs: [binary, packages]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          path: target/assets
          merge-multiple: true
      - run: scripts/release.sh checksums
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$IS_PRERELEASE" target/assets/*
