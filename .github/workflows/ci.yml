name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: .ci/run

  build:
    name: build ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: win32-x64-msvc, runner: windows-2025 }
          - { platform: win32-arm64-msvc, runner: windows-2025 }
          - { platform: darwin-x64, runner: macos-15 }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, flags: --zig }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04, flags: --zig }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, flags: --zig }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04, flags: --zig }
          - { platform: android-arm64, runner: ubuntu-24.04 }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - name: Add the Rust target
        run: rustup target add "$(node -p "require('./lib/platforms.json')['${{ matrix.platform }}']")"
      - name: Install zig, which links against an old glibc or musl
        if: matrix.flags == '--zig'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install -r scripts/zig-requirements.txt
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - name: Use the Android NDK
        if: matrix.platform == 'android-arm64'
        run: |
          tools="$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin"
          {
            echo "CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER=$tools/aarch64-linux-android24-clang"
            echo "CC_aarch64_linux_android=$tools/aarch64-linux-android24-clang"
            echo "AR_aarch64_linux_android=$tools/llvm-ar"
          } >> "$GITHUB_ENV"
      - run: npm run build -- --platform ${{ matrix.platform }} ${{ matrix.flags }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dsh-stream-guard.${{ matrix.platform }}.node
          if-no-files-found: error

  test:
    name: test ${{ matrix.platform }}
    needs: build
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: win32-x64-msvc, runner: windows-2025 }
          - { platform: win32-arm64-msvc, runner: windows-11-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: linux-x64-gnu, runner: ubuntu-24.04 }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.platform }}
      - run: npm ci --ignore-scripts
      - run: node scripts/test-binary.mjs
      - name: Install the tarball as a library, and as a plugin of the real DSH
        run: node --test --test-concurrency=1 __test__/package/tarball.test.mjs __test__/host/install.test.mjs

  test-in-container:
    name: test ${{ matrix.platform }}
    needs: build
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64-musl, runner: ubuntu-24.04, image: "node:26-alpine", setup: "true" }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, image: "node:26-alpine", setup: "true" }
          - platform: android-arm64
            runner: ubuntu-24.04-arm
            image: termux/termux-docker:aarch64
            setup: pkg install -y nodejs-lts
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.platform }}
      - run: npm ci --ignore-scripts
      # Bionic sets a process personality, which Docker's default filter refuses.
      - run: >-
          docker run --rm --security-opt seccomp=unconfined --volume "$PWD:/package" ${{ matrix.image }}
          sh -c '${{ matrix.setup }} && node /package/scripts/test-binary.mjs'

  # The tarball for every desktop, cross-built by the same command that anyone can run.
  tarball:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
      - run: npm run pack:all
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: dsh-stream-guard-*-all.tgz
          if-no-files-found: error
      - run: npm ci --ignore-scripts
      - name: Inspect every binary
        run: npm run proofs -- --tarball dsh-stream-guard-*-all.tgz binaries

  test-tarball:
    name: test the tarball on ${{ matrix.platform }}
    needs: tarball
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: win32-x64-msvc, runner: windows-2025 }
          - { platform: win32-arm64-msvc, runner: windows-11-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: linux-x64-gnu, runner: ubuntu-24.04 }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - name: Take this platform's binary from the tarball
        run: tar -xzf dsh-stream-guard-*-all.tgz --strip-components=1 package/dsh-stream-guard.${{ matrix.platform }}.node
      - run: npm ci --ignore-scripts
      - run: node scripts/test-binary.mjs
      - name: Install it as a library, and as a plugin of the real DSH
        run: node --test --test-concurrency=1 __test__/package/tarball.test.mjs __test__/host/install.test.mjs

  # Apart from `publish`, so that a release has its tarball whether or not a registry takes the packages.
  attach:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, test-tarball]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - name: Attach the tarball to the tag's release
        run: |
          tarball="dsh-stream-guard-${GITHUB_REF_NAME#v}-all.tgz"
          test -f "$tarball" || { echo "The tag is not the package's version."; exit 1; }
          [[ "$GITHUB_REF_NAME" == *-* ]] && prerelease=true || prerelease=false
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --prerelease="$prerelease" --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" "$tarball" --clobber

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, test, test-in-container]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - uses: actions/download-artifact@v5
        with:
          pattern: "*-*" # The platforms' binaries, without the tarball.
          path: ${{ runner.temp }}/binaries
          merge-multiple: true
      - name: Publish to npm's default registry
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NODE_AUTH_TOKEN"
          npm run release -- --binaries "$RUNNER_TEMP/binaries" --registry "$registry"
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
