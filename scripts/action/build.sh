#!/usr/bin/env bash
# Builds the command from the action's own sources, into the `bin` of FOLDER.
set -euo pipefail
# Here, the checked project's own toolchain file and cargo settings do not apply.
cd "$GITHUB_ACTION_PATH"
source scripts/action/common.sh

command -v cargo >/dev/null || stop 'No release fits this ref and runner, and there is no cargo to build with. Use the tag of a release, or install Rust in an earlier step.'
cargo install --locked --path hosts/cli --root "$FOLDER" --target-dir "$RUNNER_TEMP/groundcheck-target"
