#!/usr/bin/env bash
# Regenerates the parser of each grammar, runs its corpus tests and builds its .wasm.
# With --check it changes nothing, and fails if the committed files differ from what the grammar gives.
# Needs tree-sitter 0.26, clang, wasm-ld and the headers of wasi-libc.
set -euo pipefail

case "${1:-}" in
  "" | --check) ;;
  *) echo "usage: grammars/build.sh [--check]" >&2; exit 2 ;;
esac
for tool in tree-sitter clang wasm-ld; do
  command -v "$tool" >/dev/null || { echo "$tool is not on PATH" >&2; exit 2; }
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for grammar in "$(cd "$(dirname "$0")" && pwd)"/*/grammar.js; do
  home=$(dirname "$grammar")
  name=$(basename "$home")
  wasm="tree-sitter-$name.wasm"
  work="$scratch/$name"
  mkdir "$work"
  cp -R "$grammar" "$home/tree-sitter.json" "$home/test" "$work"
  (
    cd "$work"
    tree-sitter generate
    TREE_SITTER_LIBDIR="$work/lib" tree-sitter test --overview-only
    clang --target=wasm32-unknown-emscripten -isystem "${WASI_INCLUDE:-/usr/include/wasm32-wasi}" -D__wasi__ \
      -Os -fPIC -fvisibility=hidden -Isrc -c src/parser.c -o parser.o
    wasm-ld --experimental-pic --shared "--export=tree_sitter_$name" --strip-debug parser.o -o "$wasm"
  )
  if [ "${1:-}" = --check ]; then
    diff -rq "$work/src" "$home/src" && cmp "$work/$wasm" "$home/$wasm" ||
      { echo "grammars/$name is out of date: run grammars/build.sh" >&2; exit 1; }
  else
    rm -rf "$home/src"
    cp -R "$work/src" "$home/src"
    install -m 644 "$work/$wasm" "$home/$wasm"
  fi
done
