# The run's summary lists the model types that we lack. Its artifact is a patch of those that fit.
name: Catch up with transformers and browsers

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash # With pipefail.

jobs:
  newest:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python3 build.py
      # build.py's tasks would install the pinned transformers, so their modules are run directly.
      - name: Install the newest transformers
        run: .venv/bin/pip install --upgrade -e ".[test]" torch transformers playwright selenium
      - name: Install the newest browsers
        id: browsers
        run: |
          sudo apt-get update
          sudo apt-get install -y webkit2gtk-driver xvfb
          .venv/bin/playwright install --with-deps chrome
          echo "PARAMLENS_CHROMIUM=$(command -v google-chrome)" >> "$GITHUB_ENV"
          conda create -qy -p "$RUNNER_TEMP/tools" --override-channels -c conda-forge \
            firefox geckodriver actionlint
          echo "$RUNNER_TEMP/tools/bin" >> "$GITHUB_PATH"
      - name: Declare the types that fit
        run: |
          .venv/bin/python -m tests.reference.catch_up | tee -a "$GITHUB_STEP_SUMMARY"
          git add --all
          git diff --cached > "$RUNNER_TEMP/new-families.patch"
      - uses: actions/upload-artifact@v7
        with:
          name: new-families
          path: ${{ runner.temp }}/new-families.patch
      - name: Test, with those types
        if: ${{ !cancelled() && steps.browsers.outcome == 'success' }}
        run: |
          .venv/bin/paramlens build --out dist
          .venv/bin/python -m scripts.check --full
