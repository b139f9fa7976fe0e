#!/usr/bin/env bash
# The steps of .github/workflows/release.yml. They gather the files of a release in target/assets.
#
#   check-tag TAG   fails unless the tag is the version of the crates and of the npm package
#   binary FILE     packs the command that was built for the system in RUNNER_OS and RUNNER_ARCH
#   packages        packs what `npm run build` made: the npm package, the page and the extension
#   checksums       adds the two files by which the action chooses and verifies a download
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/action/common.sh

assets="$PWD/target/assets"

check_tag() {
  local of_package
  of_package=$(node -p 'require("./package.json").version')
  [ "$1" = "v$(version)" ] || stop "The tag is $1, but Cargo.toml has the version $(version)."
  [ "$1" = "v$of_package" ] || stop "The tag is $1, but package.json has the version $of_package."
}

pack_binary() {
  # A binary that cannot start or cannot check is not released.
  "$1" check examples/fsm/upload.json
  tar -czf "$assets/$(archive_name)" LICENSE -C "$(dirname "$1")" "$(basename "$1")"
}

pack_packages() {
  tar -czf "$assets/groundcheck-playground.tar.gz" -C www/dist .
  cp target/groundcheck.vsix "$assets"
  npm pack --ignore-scripts --silent --pack-destination "$assets"
}

write_checksums() {
  source_digest >"$assets/source-digest.txt"
  cd "$assets"
  for file in groundcheck*; do
    echo "$(sha256 <"$file")  $file"
  done >SHA256SUMS
}

mkdir -p "$assets"
case "${1:-} $#" in
'check-tag 2') check_tag "$2" ;;
'binary 2') pack_binary "$2" ;;
'packages 1') pack_packages ;;
'checksums 1') write_checksums ;;
*) stop 'Usage: scripts/release.sh check-tag TAG | binary FILE | packages | checksums' ;;
esac
