#!/bin/sh
# Tries the packed CLI with Windows Node under Wine. Needs wine, and micromamba unless WINDOWS_NODE names a node.exe.
set -eu
scratch=$(mktemp -d)
trap 'wineserver -k 2>/dev/null || true; rm -rf "$scratch"' EXIT
export WINEPREFIX="$scratch/prefix" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
unset NODE_EXTRA_CA_CERTS

if [ -z "${WINDOWS_NODE:-}" ]; then
  micromamba create -y -q -p "$scratch/node" --platform win-64 -c conda-forge nodejs=20
  WINDOWS_NODE="$scratch/node/node.exe"
fi
wine reg add 'HKCU\Software\Wine' /v Version /d win10 /f >/dev/null 2>&1

drive="$WINEPREFIX/drive_c"
tar -xzf "$scratch/$(npm pack --silent --pack-destination "$scratch")" -C "$drive"
cp scripts/wine/*.mjs test/payloads/working.json "$drive"
npx tsx scripts/wine/conversation.ts "$drive/conversations"
mkdir "$drive/Node JS"
cp "$WINDOWS_NODE" "$drive/Node JS"

# Node under Wine can't open a Unix pipe, so the check writes to a file.
cd "$drive"
status=0
wine 'Node JS/node.exe' check.mjs </dev/null >/dev/null 2>&1 || status=$?
cat result.txt
exit "$status"
