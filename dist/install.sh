#!/bin/sh
# Downloads one Picket binary for Linux or macOS, verifies its checksum, and puts it in a folder.
set -eu

# A release fills this in with its own address.
default_base_url=''

usage() {
  cat <<'USAGE'
Usage: install.sh [--base-url URL] [--dir DIR] [PROGRAM]

  PROGRAM         picket (the default), or one host's binary, such as picket-codex
  --base-url URL  Where the archives and SHA256SUMS stand (or set PICKET_BASE_URL)
  --dir DIR       Where to put the program (default: ~/.local/bin)
USAGE
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

has() {
  command -v "$1" >/dev/null 2>&1
}

find_target() {
  case $(uname -m) in
    x86_64 | amd64) target=x86_64 ;;
    aarch64 | arm64) target=aarch64 ;;
    *) fail "There is no binary for $(uname -m): Picket is built for x86_64 and aarch64" ;;
  esac
  case $(uname -s) in
    Linux) target=$target-unknown-linux-gnu ;;
    Darwin) target=$target-apple-darwin ;;
    *) fail "This script is for Linux and macOS, not $(uname -s): on Windows, use install.ps1" ;;
  esac
}

download() {
  if has curl; then
    curl --fail --silent --show-error --location --output "$work/$1" --url "$base_url/$1"
  elif has wget; then
    wget -q -O "$work/$1" -- "$base_url/$1"
  else
    fail "Cannot download: install curl or wget"
  fi || fail "Cannot download $base_url/$1: check the base URL and the network"
}

checksum() {
  if has sha256sum; then
    sha256sum
  elif has shasum; then
    shasum -a 256
  else
    fail "Cannot verify the download: install sha256sum or shasum"
  fi
}

# The word as a shell would need it typed.
quoted() {
  case $1 in
    *[!A-Za-z0-9_./-]*) printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")" ;;
    *) printf '%s' "$1" ;;
  esac
}

read_arguments() {
  program=''
  base_url=${PICKET_BASE_URL:-$default_base_url}
  dir=${HOME:+$HOME/.local/bin}
  while [ $# -gt 0 ]; do
    case $1 in
      --base-url=*) base_url=${1#*=} ;;
      --dir=*) dir=${1#*=} ;;
      --base-url | --dir)
        [ $# -gt 1 ] || fail "$1 needs a value: see --help" 2
        if [ "$1" = --dir ]; then dir=$2; else base_url=$2; fi
        shift
        ;;
      -h | --help) usage && exit ;;
      '' | -* | *[!a-z-]*) fail "Unknown argument \"$1\": see --help" 2 ;;
      *)
        [ -z "$program" ] || fail "Unexpected argument \"$1\": install one program at a time" 2
        program=$1
        ;;
    esac
    shift
  done
  [ -n "$base_url" ] || fail "No address to download from: pass --base-url URL" 2
  [ -n "$dir" ] || fail "No folder to install into: pass --dir DIR" 2
  program=${program:-picket}
  base_url=${base_url%/}
  case $dir in /*) ;; *) dir=$PWD/$dir ;; esac
}

main() {
  read_arguments "$@"
  find_target
  archive=$program-$target.tar.gz

  # Beside the destination, so that the last step is a rename and no hook ever starts half a file.
  { mkdir -p "$dir" && work=$(mktemp -d "$dir/.picket.XXXXXX"); } || fail "Cannot write to $dir: pass another --dir"
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM
  [ ! -d "$dir/$program" ] || fail "$dir/$program is a folder: pass another --dir"

  download SHA256SUMS
  expected=$(tr -d '\r' <"$work/SHA256SUMS" | awk -v name="$archive" '$2 == name || $2 == "*" name { print tolower($1) }')
  [ -n "$expected" ] || fail "$base_url/SHA256SUMS does not list $archive: check the program's name and the base URL"
  printf 'Downloading %s\n' "$archive"
  download "$archive"
  actual=$(checksum <"$work/$archive")
  [ "${actual%% *}" = "$expected" ] || fail "The checksum of $archive is wrong, so nothing was installed: try again"

  (cd "$work" && tar -xzf "$archive" "$program") || fail "Cannot unpack $program from $archive"
  chmod 755 "$work/$program"
  version=$("$work/$program" --version </dev/null) ||
    fail "$program does not run here, so nothing was installed: on Linux it needs glibc"
  mv -f "$work/$program" "$dir/$program"

  printf 'Installed %s in %s\n' "$version" "$dir"
  [ "$(command -v "$program")" = "$dir/$program" ] || program=$(quoted "$dir/$program")
  printf 'The hook is not on yet. To turn it on, run: %s install\n' "$program"
}

# Last, so that a download of this script that breaks off does nothing.
main "$@"
