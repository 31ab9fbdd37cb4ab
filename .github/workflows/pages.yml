# Set the repository's Pages source to "GitHub Actions" once; every push to main then publishes.
name: Publish to GitHub Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

# A deployment that has started is left to finish.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          # The runtime's own version, so that pyodide-build makes the bytecode.
          python-version: "3.13"
      - id: pages
        uses: actions/configure-pages@v6
      - run: python3 build.py
      # Again, with the address that the sitemap and link previews need. All else is cached.
      - run: .venv/bin/paramlens build --out dist --base-url "$BASE_URL"
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist
          include-hidden-files: true # Or .well-known/ is dropped.

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
