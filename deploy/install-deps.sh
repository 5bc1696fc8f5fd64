#!/bin/sh
# Installs the Debian 12 packages that are missing. usage: install-deps.sh [build] [test] [lint] [bench] [ci]
set -eu

packages_for() {
  case $1 in
    build) echo gcc make pkg-config python3 git ca-certificates libc6-dev libglib2.0-dev libjson-c-dev \
      libcurl4-openssl-dev libgit2-dev libsqlite3-dev libzstd-dev libmbedtls-dev libvectorscan-dev libpcre2-dev \
      libexpat1-dev libarchive-dev libstemmer-dev zlib1g-dev libyaml-dev libmicrohttpd-dev tzdata dpkg-dev ;;
    test) echo python3-pytest python3-pytest-xdist python3-yaml python3-scipy openssl curl jq chromium ;;
    lint) echo clang-format clang-tidy libclang-rt-14-dev flake8 mypy shellcheck ;;
    bench) echo ripgrep wrk time zstd clang libclang-rt-14-dev ;;
    ci) echo clang libclang-rt-14-dev lintian ;;
    *) echo "install-deps.sh: '$1' is not one of: build, test, lint, bench, ci" >&2; return 2 ;;
  esac
}

# Debian 12 has promtool only in the prometheus package, and installing that would start a server.
install_promtool() (
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  cd "$folder"
  apt-get download -q prometheus
  dpkg-deb --extract prometheus_*.deb .
  $as_root install usr/bin/promtool /usr/local/bin
)

# Debian 12 has no actionlint, and conda-forge has. Without micromamba, the test that uses it is skipped.
install_actionlint() (
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  micromamba create -q -y -p "$folder/env" -c conda-forge actionlint
  $as_root install "$folder/env/bin/actionlint" /usr/local/bin
)

as_root=$([ "$(id -u)" -eq 0 ] || echo sudo)
missing='' lacks_promtool=''
for group; do
  packages=$(packages_for "$group")
  for package in $packages; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing="$missing $package"
  done
  [ "$group" != ci ] || command -v promtool > /dev/null || lacks_promtool=' promtool'
  [ "$group" != ci ] || command -v actionlint > /dev/null || ! command -v micromamba > /dev/null || install_actionlint
done
[ -n "$missing$lacks_promtool" ] || exit 0

echo "Installing:$missing$lacks_promtool"
$as_root apt-get update -q
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $missing
[ -z "$lacks_promtool" ] || install_promtool
