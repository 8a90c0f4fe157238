name: release
on:
  push:
    tags: ["v*"]

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo install --path . --locked --root dist
      - run: |
          dist/bin/tintype run finale --solution
          dist/bin/tintype man > dist/tintype.1
          for shell in bash zsh fish; do dist/bin/tintype completions $shell > dist/tintype.$shell; done
          cp -r README.md LICENSE-* docs dist
      - uses: actions/upload-artifact@v4
        with:
          name: tintype-${{ runner.os }}-${{ runner.arch }}
          path: dist

  # The repository's Pages must have GitHub Actions as their source, and let tags deploy.
  site:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: scripts/web
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/web
      - id: deployment
        uses: actions/deploy-pages@v4
