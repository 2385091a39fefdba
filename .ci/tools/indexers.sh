#!/usr/bin/env bash
# Installs the SCIP indexers and the TypeScript compilers that tests/compiler/ drives.
set -euo pipefail

home="$LODEMAP_CI_TOOLS/indexers"
packages=(
  @sourcegraph/scip-typescript@0.4.0
  @sourcegraph/scip-python@0.6.6
  typescript-5@npm:typescript@5.9.3
  typescript-6@npm:typescript@6.0.3
  typescript@7.1.2
)
mkdir -p "$home" "$LODEMAP_CI_TOOLS/bin"

if [ "$(cat "$home/installed" 2>/dev/null)" != "${packages[*]}" ]; then
  npm install --prefix "$home" --ignore-scripts --no-audit --no-fund "${packages[@]}"
  echo "${packages[*]}" >"$home/installed"
fi
for program in scip-typescript scip-python; do
  ln -sf "$home/node_modules/.bin/$program" "$LODEMAP_CI_TOOLS/bin/"
done
