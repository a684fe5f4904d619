#!/bin/sh
# sh scripts/push-plugin.sh REMOTE [FOLDER]
# Makes the built plugin the only content of the branch `plugin`, so that `agy plugin install` can take it by URL.
set -eu
built=${2:-release/plugin}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A URL names a branch and a folder in it.
cp -R "$built" "$scratch/agy-glance"
version=$(node -p 'JSON.parse(fs.readFileSync(0)).version' <"$built/plugin.json")
git -C "$scratch" init --quiet --initial-branch plugin
git -C "$scratch" add --force .
git -C "$scratch" -c user.name=agy-glance -c user.email= commit --quiet --message "The built plugin, version $version"
git -C "$scratch" push --quiet --force "$1" plugin
