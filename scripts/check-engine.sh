#!/bin/sh
# Tests the packed and installed package against Google's engine. It needs Linux, Python 3.11 or later, and iproute2.
# The arguments go to vitest.
set -eu
cd "$(dirname "$0")/.."

venv=$PWD/.ci/engine
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --requirement test/engine/requirements.txt
"$venv/bin/ruff" check --no-cache --quiet test/engine
"$venv/bin/ruff" format --no-cache --quiet --check --line-length 120 test/engine
# The SDK has annotations, but no marker that says so.
"$venv/bin/mypy" --strict --follow-untyped-imports --cache-dir "$venv/mypy" --no-error-summary test/engine

prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
tarball=$(npm pack --silent --pack-destination "$prefix")
npm install --silent --global --prefix "$prefix" "$prefix/$tarball"

# The engine has no known switch for telemetry, so it runs where there is no network but loopback.
ENGINE_PYTHON=$venv/bin/python INSTALLED_GLANCE=$prefix/bin/agy-glance unshare --map-root-user --net \
  sh -c 'ip link set lo up && exec npx vitest run --config test/engine/vitest.config.mts "$@"' sh "$@"
