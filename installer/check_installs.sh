#!/usr/bin/env bash
# Installs the last commit outside the checkout, from a wheel and from a git URL, and runs the demo and the API in each.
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
    tools/bearinglab/bin/python -c '
import bearinglab
found = bearinglab.diagnose(bearinglab.simulate("outer"), bearing=6205)
assert found.location == "outer", found'
    rm -rf tools bin demo
done
