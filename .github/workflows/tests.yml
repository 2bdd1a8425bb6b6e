name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # The README's command. A change is tested with the recorded versions, and the weekly run with the newest allowed.
  test:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: pip install uv
      - name: Install the recorded versions
        if: github.event_name != 'schedule'
        run: uv venv && uv pip install --constraints docs/tested-versions.txt --editable . --group dev
      - name: Install the newest versions
        if: github.event_name == 'schedule'
        run: uv sync --upgrade
      - run: uv run --no-sync bethemodel doctor
      - run: uv run --no-sync pytest --numprocesses=2 --dist=loadfile

  # Linters, types, Chromium, JupyterHub, Copilot CLI and the wheel, with no test skipped.
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    container:
      image: python:3.12-bookworm
      options: --privileged --init # tests make network and mount namespaces of their own
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
