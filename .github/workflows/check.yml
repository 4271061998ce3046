# Builds both programs and runs the tests on each real system. A release runs this first.
name: Check

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

concurrency:
  group: check-${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  linux:
    # The tests need Debian's Chromium. Ubuntu's is a snap.
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # Some tests cut a client off from the network, in a namespace of its own.
      options: --init --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined --shm-size 1g
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git make zstd
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --system --add safe.directory '*'
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: "*/package-lock.json"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Keep the linters and the runtimes
        uses: actions/cache@v4
        with:
          path: build/tools
          key: tools-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('Makefile', 'build/runtimes.sh') }}
      - run: .ci/run
      - name: Keep the screenshot of a failure
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots
          path: build/shots
          if-no-files-found: ignore

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: "*/package-lock.json"
      - run: make build
      - run: tools/packaging/smoke.sh "$PWD/build/bin/sightglass"
      - run: make --keep-going test-frontend test-go

  windows:
    # The Makefile needs Unix tools that Windows lacks, so these steps do its work.
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: frontend/package-lock.json
      - name: Build and test the front end
        working-directory: frontend
        run: |
          npm ci --ignore-scripts --no-audit --no-fund
          npm run build
          npm test
      - name: Build both programs
        run: |
          build/compile.sh sightglass build/bin/sightglass.exe
          build/compile.sh sightglass-app build/bin/sightglass-app.exe
      - run: tools/packaging/smoke.sh "$PWD/build/bin/sightglass.exe"
      - name: Run the tests that Wine runs
        run: |
          # The usual temporary folder has a short name, RUNNER~1, so tests would meet their files under two names.
          export TMP=$RUNNER_TEMP TEMP=$RUNNER_TEMP CGO_ENABLED=0 GOFLAGS=-trimpath
          xargs go test <tools/wine/packages.txt
