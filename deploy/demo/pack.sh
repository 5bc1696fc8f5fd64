#!/bin/sh
# Packs the simulated release that `regbot demo` unpacks. usage: pack.sh PYTHON OUT.tar.gz
set -eu
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# No template, so that the repositories hold no sample hooks.
GIT_TEMPLATE_DIR='' "$1" "$here/world.py" "$here/release.toml" "$work" --scale 0.5 --noise 0.2
"$1" -c 'import json, sys; print(json.load(sys.stdin)["now"])' < "$work/truth.json" > "$work/now"
rm "$work/truth.json"
tar -C "$work" --sort=name --owner=0 --group=0 --mtime=2020-10-01 -czf "$2" .
