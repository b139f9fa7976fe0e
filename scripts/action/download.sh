#!/usr/bin/env bash
# Downloads the command from the release of the action's own version, if that was built from the same sources.
# Sources are compared and not refs, so that an action pinned to the commit of a release gets that release too.
#
# Reads RELEASES, the address under which each release has a folder.
# Its outputs are `folder`, whose `bin` is put on the PATH; `found`, if the command is there now; and `cache-key`.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"
source scripts/action/common.sh

tag="v$(version)"
digest=$(source_digest)
archive=$(archive_name)
folder="$RUNNER_TEMP/groundcheck-$digest"

# A binary that is built on a runner needs that system's C library, so the key names the runner's image too.
echo "cache-key=groundcheck-$(platform)-${ImageOS:-self-hosted}-$digest" >>"$GITHUB_OUTPUT"
echo "folder=$folder" >>"$GITHUB_OUTPUT"
echo "$folder/bin" >>"$GITHUB_PATH"

download() {
  curl --fail --silent --show-error --location --retry 3 --connect-timeout 20 --max-time 300 \
    --output "$1" "$RELEASES/$tag/$1"
}

leave_to_build() {
  echo "$1, so groundcheck is taken from the cache or built."
  exit 0
}

found() {
  echo 'found=true' >>"$GITHUB_OUTPUT"
  exit 0
}

# An earlier step of the job may have used the action.
if [ -x "$folder/bin/groundcheck" ]; then found; fi

mkdir -p "$RUNNER_TEMP/groundcheck-download"
cd "$RUNNER_TEMP/groundcheck-download"
download source-digest.txt || leave_to_build "The release $tag cannot be had from $RELEASES"
[ "$(cat source-digest.txt)" = "$digest" ] || leave_to_build "The sources at this ref are not those of $tag"

download SHA256SUMS || stop "The checksums of $tag could not be downloaded from $RELEASES."
expected=$(awk -v name="$archive" '$2 == name { print $1 }' SHA256SUMS)
[ -n "$expected" ] || leave_to_build "The release $tag has no binary for $(platform)"

download "$archive" || stop "$archive of $tag could not be downloaded from $RELEASES."
actual=$(sha256 <"$archive")
[ "$actual" = "$expected" ] || stop "The SHA-256 of $archive is $actual, but the release $tag lists $expected."

# tar is given no path, since it may take a Windows drive for the name of a host.
mkdir -p "$folder/bin"
(cd "$folder/bin" && tar -xzf -) <"$archive"
echo "Downloaded $archive of $tag, and verified its SHA-256."
found
