name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: .ci/run

  # The installed commands, and the tests of the checker. Lean and make are needed only in the job above.
  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    defaults:
      run:
        shell: bash
    env:
      # The tests read and write their own files as UTF-8.
      PYTHONUTF8: "1"
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
          cache: pip
      - run: python -m pip install -q ".[sklearn,plot,solvers,sat,test]"
      - run: certcheck opt cases/iris.csv --gamma 0.03 --intercept --certificate opt.cert
      - run: certcheck certify cases/iris.csv --model cases/iris-model.json --gamma 0.03 --intercept --delta 0.5 --certificate model.cert
      - run: certcheck verify opt.cert --data cases/iris.csv --gamma 0.03 --intercept --expect-opt 4
      - run: certcheck report opt.cert model.cert --data cases/iris.csv --output report.html
      - run: python -m pytest -q tests/problem tests/checker tests/verification tests/trust/test_stored.py
