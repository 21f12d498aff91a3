#!/bin/sh
# Gathers a build's archives into the one flat folder that a release serves, with a SHA256SUMS for them all and
# install scripts that download from BASE_URL unless told otherwise.
set -eu

if [ $# -ne 3 ]; then
  echo "Usage: stage_release.sh BUILD_DIR RELEASE_DIR BASE_URL" >&2
  exit 2
fi
build=$1 release=$2 base_url=$3
case $base_url in
  *[!A-Za-z0-9:/._~%+@-]*)
    echo "stage_release.sh: The base URL goes into scripts: percent-encode its spaces, quotes and the like" >&2
    exit 2
    ;;
esac

mkdir -p "$release"
: >"$release/SHA256SUMS"
for sums in "$build"/*-*-*/SHA256SUMS; do
  cat "$sums" >>"$release/SHA256SUMS"
  while read -r _ archive; do cp "${sums%/*}/$archive" "$release/"; done <"$sums"
done
for script in install.sh install.ps1; do
  sed -E "s#^(default_base_url=| *[\$]DefaultBaseUrl = )''#\\1'$base_url'#" "$(dirname "$0")/$script" >"$release/$script"
done
