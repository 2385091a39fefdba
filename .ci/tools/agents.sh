#!/usr/bin/env bash
# Installs the real agent clients that tests/agents/test_real_clients.py drives.
set -euo pipefail

checkout="$(cd "$(dirname "$0")/../.." && pwd)"
home="$LODEMAP_CI_TOOLS/agents"
packages=(
  @earendil-works/pi-coding-agent@1.11.0
  pi-mcp-adapter@2.36.0
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.4
  @google/gemini-cli@0.72.0
  opencode-ai@1.19.5
  @modelcontextprotocol/inspector@2.12.0
)
mkdir -p "$home/bin"

# pi needs Node 22.19 or later. The tests run with a PATH of their own, so uv comes along.
if [ ! -x "$home/node/bin/uvx" ]; then
  micromamba create --quiet --yes --prefix "$home/node" --channel conda-forge nodejs=22 uv
fi
export PATH="$home/node/bin:$PATH"

if [ "$(cat "$home/installed" 2>/dev/null)" != "${packages[*]}" ]; then
  npm install --prefix "$home" --ignore-scripts --no-audit --no-fund "${packages[@]}"
  echo "${packages[*]}" >"$home/installed"
fi
for program in pi codex gemini mcp-inspector; do
  ln -sf "$home/node_modules/.bin/$program" "$home/bin/"
done
# Install scripts would put these two binaries in place.
platform="$(node -p 'process.platform + "-" + process.arch')"
ln -sf "$home/node_modules/@anthropic-ai/claude-code-$platform/claude" "$home/bin/claude"
ln -sf "$home/node_modules/opencode-$platform/bin/opencode" "$home/bin/opencode"

# The clients run with no network, where uvx needs wheels to install lodemap from.
if ! cmp -s "$checkout/pyproject.toml" "$home/wheels/pyproject.toml"; then
  (cd "$checkout" && uvx --quiet pip download --quiet --dest "$home/wheels" . hatchling)
  cp "$checkout/pyproject.toml" "$home/wheels/"
fi
