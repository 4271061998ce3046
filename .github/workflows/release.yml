# Builds the packages and tries them on each real system. A tag such as v1.2.3 also publishes them.
# It signs the Mac app if the repository has the secrets MACOS_CERTIFICATE (a .p12 file in base64) and
# MACOS_CERTIFICATE_PASSWORD, and notarises it if it also has APPLE_ID, APPLE_TEAM_ID and APPLE_APP_PASSWORD.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    uses: ./.github/workflows/check.yml

  linux:
    # The .deb needs the C library of the system that builds it, or a newer one. The tests need Debian's Chromium.
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # Some tests cut a client off from the network, in a namespace of its own.
      options: --init --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined --shm-size 1g
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git make
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: git config --system --add safe.directory '*'
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: make test-wine test-packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages-linux
          path: build/dist/sightglass*
          if-no-files-found: error

  windows:
    needs: linux
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: packages-linux
          path: build/dist
      - name: Install, record and uninstall
        env:
          MSYS2_ARG_CONV_EXCL: "*"
        run: |
          folder=$(cygpath "$LOCALAPPDATA")/Programs/Sightglass
          "$(echo build/dist/sightglass_*_setup.exe)" /S
          tools/packaging/smoke.sh "$folder/sightglass.exe"
          "$folder/uninstall.exe" /S
          for _ in $(seq 60); do [ -e "$folder" ] || exit 0; sleep 1; done
          exit 1

  macos:
    runs-on: macos-latest
    timeout-minutes: 90
    env:
      HAS_CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE != '' }}
      HAS_NOTARY: ${{ secrets.APPLE_APP_PASSWORD != '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Load the signing certificate
        if: env.HAS_CERTIFICATE == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db password=$(uuidgen)
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings -lut 21600 "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/signing.p12"
          security import "$RUNNER_TEMP/signing.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          rm "$RUNNER_TEMP/signing.p12"
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain"
          printf '%s\n' "MACOS_KEYCHAIN=$keychain" "MACOS_SIGN_IDENTITY=Developer ID Application" >>"$GITHUB_ENV"
      - name: Load the notary's credentials
        if: env.HAS_CERTIFICATE == 'true' && env.HAS_NOTARY == 'true'
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_APP_PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: |
          xcrun notarytool store-credentials release --keychain "$MACOS_KEYCHAIN" \
            --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_APP_PASSWORD"
          echo MACOS_NOTARY_PROFILE=release >>"$GITHUB_ENV"
      - run: make package-macos
      - run: tools/packaging/smoke.sh build/dist/Sightglass.app/Contents/MacOS/sightglass
      - uses: actions/upload-artifact@v4
        with:
          name: packages-macos
          path: build/dist/*.dmg
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [check, linux, windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          merge-multiple: true
          path: build/dist
      - run: build/checksums.sh build/dist
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$PRERELEASE" build/dist/*
