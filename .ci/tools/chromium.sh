#!/usr/bin/env bash
# Installs the browser in which tests/orient/test_view_in_browser.py opens the page.
set -euo pipefail

if ! command -v chromium >/dev/null; then
  apt-get update --quiet
  DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes --no-install-recommends chromium fonts-dejavu-core
fi
