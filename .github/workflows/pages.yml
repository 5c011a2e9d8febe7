name: Publish the app

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      # Bytecode must come from the same version of Python as Pyodide's.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - run: pip install --editable '.[web]' pyodide-build
      - run: python -m web.build --byte-compile pyodide
      - run: beelens app --out _site
      - uses: actions/upload-pages-artifact@v3
      - id: deploy
        uses: actions/deploy-pages@v4
