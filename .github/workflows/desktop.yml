name: Desktop

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      # Here a missing runtime is a failure, and not a reason to skip.
      MEMSCOPE_REQUIRE_DESKTOP: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - name: Fetch Electron's runtime
        run: npx --no install-electron
      - name: End-to-end tests through Electron, on a virtual display
        if: runner.os == 'Linux'
        run: |
          # Chromium's sandbox needs user namespaces, which Ubuntu restricts.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24' npx playwright test --project=desktop
      - name: End-to-end tests through Electron
        if: runner.os != 'Linux'
        run: npx playwright test --project=desktop
      - name: Build the packages
        run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: "false"
      - uses: actions/upload-artifact@v4
        with:
          name: memscope-${{ runner.os }}
          path: release/memscope-*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ runner.os }}
          path: test-results
