#!/usr/bin/env bash
# Runs `groundcheck check` for the annotations, the summary and the SARIF file, and exits with the check's status.
# Reads the action's inputs as INPUT_PATHS, INPUT_SINCE, INPUT_ARGS and INPUT_SARIF_FILE.
set -euo pipefail
# shellcheck source=scripts/action/common.sh
source "$GITHUB_ACTION_PATH/scripts/action/common.sh"

arguments=()

# Adds the words of the input that is named $1 and holds $2. xargs reads quotes as a shell does, but expands nothing.
add_words() {
  local words word
  words=$(xargs printf '%s\n' <<<"$2") || stop "The input '$1' has a quote that is not closed."
  while IFS= read -r word; do
    if [ -n "$word" ]; then arguments+=("$word"); fi
  done <<<"$words"
}

commit_of() {
  git rev-parse --verify --quiet --end-of-options "$1^{commit}"
}

# actions/checkout fetches one commit unless it is told otherwise, and a merge base needs the history of both sides.
add_since() {
  local advice="Check out with 'fetch-depth: 0'." is_shallow commit
  is_shallow=$(git rev-parse --is-shallow-repository) || stop "The input 'since' needs a git checkout."
  if [ "$is_shallow" = true ]; then
    git fetch --quiet --no-tags --no-recurse-submodules --unshallow origin "$(commit_of HEAD)" ||
      stop "The input 'since' needs the history, which could not be fetched. $advice"
  fi
  if ! commit=$(commit_of "$1" || commit_of "origin/$1"); then
    git fetch --quiet --no-tags --no-recurse-submodules --end-of-options origin "${1#origin/}" ||
      stop "The input 'since' is '$1', which is not in the checkout and could not be fetched. Is it right? $advice"
    commit=$(commit_of FETCH_HEAD)
  fi
  arguments+=(--since "$commit")
}

if [ -n "$INPUT_SINCE" ]; then add_since "$INPUT_SINCE"; fi
add_words args "$INPUT_ARGS"
arguments+=(--)
add_words paths "$INPUT_PATHS"

status=0
groundcheck check --format github "${arguments[@]}" || status=$?

# The other formats end with the same status, and would repeat what the first run wrote to standard error.
report_as() {
  groundcheck check --format "$1" "${arguments[@]}" 2>/dev/null || [ $? = "$status" ] ||
    stop "The check ended otherwise with '--format $1' than with '--format github'."
}

report_as markdown >>"$GITHUB_STEP_SUMMARY"
if [ -n "$INPUT_SARIF_FILE" ]; then
  sarif=$(report_as sarif)
  # Bad flags give no log, and an empty file would be refused by the upload with an error that misleads.
  if [ -n "$sarif" ]; then
    mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")"
    printf '%s\n' "$sarif" >"$INPUT_SARIF_FILE"
  fi
fi
exit "$status"
