name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [24]
        include:
          - { os: ubuntu-latest, node: 20 }
          - { os: ubuntu-latest, node: 26 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Install the programs without which some tests are skipped
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux zsh fish bash-completion
      - name: Test as the README says
        run: npm install && npm test
      - name: Lint
        if: runner.os == 'Linux'
        run: npm run lint
