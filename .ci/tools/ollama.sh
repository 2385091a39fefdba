#!/usr/bin/env bash
# Installs a CPU build of the Ollama server, for the tests of the embedding providers.
set -euo pipefail

prefix="$LODEMAP_CI_TOOLS/ollama"
if [ ! -x "$prefix/bin/ollama" ]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge 'ollama=*=cpu*'
fi
mkdir -p "$LODEMAP_CI_TOOLS/bin"
ln -sf "$prefix/bin/ollama" "$LODEMAP_CI_TOOLS/bin/ollama"
