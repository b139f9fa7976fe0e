# shellcheck shell=bash
# What the action and the release must agree on. It has to run in macOS's bash 3.2 and in Git for Windows.

# Ends the script with an annotation on the run, and with the command's own status for bad input.
stop() {
  local message=${1//'%'/%25}
  echo "::error title=groundcheck::${message//$'\n'/%0A}" >&2
  exit 2
}

# The SHA-256 of standard input.
sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

# The version of the checkout in the current folder.
version() {
  sed -n '/^\[workspace.package\]/,/^$/s/^version = "\(.*\)"/\1/p' Cargo.toml
}

# One SHA-256 over the names and contents of the files, under the current folder, that the command is compiled from.
source_digest() {
  local files
  files=$(find Cargo.toml Cargo.lock src hosts/cli -type f | LC_ALL=C sort)
  { echo "$files" && tr '\n' '\0' <<<"$files" | xargs -0 cat; } | sha256
}

# The runner's system, as the files of a release name it: `linux-x64`, `macos-arm64`.
platform() {
  tr '[:upper:]' '[:lower:]' <<<"$RUNNER_OS-$RUNNER_ARCH"
}

archive_name() {
  echo "groundcheck-$(platform).tar.gz"
}
