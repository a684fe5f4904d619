#!/bin/sh
# Tries the packed CLI, and then the test suite, with Windows Node under Wine. Arguments go to vitest, and skip the first
# part. Needs wine and binutils, and micromamba unless WINDOWS_NODE names a node.exe.
set -eu
scratch=$(mktemp -d)
trap 'wineserver -k 2>/dev/null || true; rm -rf "$scratch"' EXIT
export WINEPREFIX="$scratch/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
unset NODE_EXTRA_CA_CERTS

# With random addresses, one start in some thousands finds the place of Wine's shared data taken, and fails.
wine() { setarch -R wine "$@"; }

if [ -z "${WINDOWS_NODE:-}" ]; then
  micromamba create -y -q -p "$scratch/node" --platform win-64 -c conda-forge nodejs=20
  WINDOWS_NODE="$scratch/node/node.exe"
fi
wine reg add 'HKCU\Software\Wine' /v Version /d win10 /f >/dev/null 2>&1

drive="$WINEPREFIX/drive_c"
tar -xzf "$scratch/$(npm pack --silent --pack-destination "$scratch")" -C "$drive"
cp scripts/wine/*.mjs test/payloads/working.json "$drive"
npx esbuild scripts/wine/conversation.ts --bundle --platform=node --log-level=error --outfile="$drive/conversation.cjs"
cp node_modules/node-sqlite3-wasm/dist/*.wasm "$drive"
mkdir "$drive/Node JS"
cp "$WINDOWS_NODE" "$drive/Node JS"

# Node under Wine can't open a Unix pipe, so both parts write to files.
status=0
if [ $# -eq 0 ]; then
  (cd "$drive" && wine 'Node JS/node.exe' check.mjs </dev/null >/dev/null 2>&1) || status=$?
  cat "$drive/result.txt"
fi

# Vitest's native tools get their random numbers from a library that Wine 8 lacks. This one forwards to an older call.
system="$drive/windows/system32"
if [ ! -e "$system/bcryptprimitives.dll" ]; then
  printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$scratch/random.def"
  ld -m i386pep --shared -e 0 -o "$system/bcryptprimitives.dll" "$scratch/random.def"
fi

# The suite needs Windows' builds of its tools. The bundles are the same on every system.
project="$drive/project"
mkdir "$project"
git ls-files -coz --exclude-standard | tar --null --ignore-failed-read -cT - | tar -xC "$project"
cp -R dist "$project"
cd "$project"
npm ci --silent --ignore-scripts --os=win32 --cpu=x64
AGY_GLANCE_BUILT=1 NO_COLOR=1 wine cmd /c 'C:\Node JS\node.exe' node_modules/vitest/vitest.mjs run "$@" '>' suite.txt '2>&1' \
  </dev/null >/dev/null 2>&1 || status=$?
cat suite.txt
exit "$status"
