name: test
on: [push, pull_request]

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: scripts/test

  browser:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      # Ubuntu's own Chromium is a snap, which cannot read the tests' files.
      - run: CHROMIUM=$(command -v google-chrome) scripts/test-web

  # The tests that drive Xvfb, tmux or Mesa are Linux's alone.
  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --workspace --all-features --locked --lib --bins --test kernel --test replay --test versions
      - run: "cargo test --workspace --all-features --locked --test game -- determinism:: mechanics:: campaign:: building:: importing:: cutting::"
