#!/usr/bin/env bash
# Installs the browsers in which tests/orient/test_view_in_browser.py opens the page.
set -euo pipefail

if ! command -v chromium >/dev/null || ! command -v firefox-esr >/dev/null; then
  apt-get update --quiet
  DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends \
    chromium firefox-esr fonts-dejavu-core
fi
