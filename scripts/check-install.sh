#!/usr/bin/env bash
# Checks that `krait verify` works outside the checkout: installed from `npm pack`, and from the git URL of the last commit.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$root/examples/linked-list.vpr" .
printf 'import <krait/all.vpr>\n' > library.vpr
printf 'import <krait/all.pvl>;\n' > library.pvl
printf 'import <decreases/int.vpr>\nmethod m(n: Int) { assert n > 0 }\n' > wrong.vpr

check() {
  "$1" verify --no-cache linked-list.vpr library.vpr library.pvl
  local output status=0
  output=$("$1" verify --no-cache --format json wrong.vpr) || status=$?
  if [[ $status != 1 || $output != *'"verdict":"failed"'* ]]; then
    echo "$1 should have found wrong.vpr to fail, but said: $output" >&2
    exit 1
  fi
}

echo "From npm pack:"
(cd "$root" && npm pack --silent --pack-destination "$scratch" > /dev/null)
npm install --silent --global --prefix "$scratch/global" ./krait-*.tgz
check global/bin/krait

echo "From a git URL:"
mkdir project
echo '{ "private": true }' > project/package.json
(cd project && npm install --loglevel error --no-audit --no-fund "git+file://$root#$(git -C "$root" rev-parse HEAD)")
check project/node_modules/.bin/krait
