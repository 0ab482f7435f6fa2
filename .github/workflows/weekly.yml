name: Other versions

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  PIP_FIND_LINKS: https://download.pytorch.org/whl/cpu/torch/ # no CUDA: see course.yml

jobs:
  versions:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.13", target: rehearse VERSIONS=newest }
          - { python: "3.13", target: rehearse VERSIONS=colab }
          - { python: "3.11", target: oldest }
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make ${{ matrix.target }}
