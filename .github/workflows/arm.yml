# The tests on real Arm cores. Hosted runners are virtual machines that are shared and may have no
# PMU, so what they measure is no figure to publish. GitHub sets CI, so a skip fails unless
# tests/support/needs.py allows it on that runner.
name: Arm

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: ubuntu-24.04-arm, python: "3.10"}
          - {runner: macos-15, python: "3.12"}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: mamba-org/setup-micromamba@v3
        if: runner.os == 'Linux'
      - name: Allow perf_event
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.perf_event_paranoid=2
      - run: make setup
      - name: Show what the runner can do
        run: python3 -m mupq doctor
        continue-on-error: true
      - name: Check and measure one scheme natively
        run: python3 benchmarks.py snova-24-5-16-4-esk -i 20
      - run: make test
      - run: make test-system
        if: runner.os == 'Linux'
      - name: Run the system tests of our C code
        if: runner.os == 'macOS'
        run: >-
          make test ARGS="-m 'system and not exhaustive' tests/common tests/sanitize
          tests/snova/test_kernels.py tests/snova/test_leftovers.py tests/snova/test_transcripts.py"
      - run: make lint
        if: runner.os == 'Linux'
