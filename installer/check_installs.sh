#!/usr/bin/env bash
# Installs the last commit outside the checkout, from a wheel and from a git URL, and runs the demo in each.
# Needs uv.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export BEARINGLAB_HOME=$work/home

git clone --quiet "$checkout" clone
uv build --quiet --wheel --out-dir . clone
for source in "$work"/*.whl "git+file://$checkout"; do
    echo "== $source"
    export UV_TOOL_DIR=$work/tools UV_TOOL_BIN_DIR=$work/bin
    uv tool install --quiet "$source"
    env -u DISPLAY bin/bearinglab demo --out demo
    grep -q '^%PDF' demo/*.pdf
    rm -rf tools bin demo
done
