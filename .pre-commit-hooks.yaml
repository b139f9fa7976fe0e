# Hooks for pre-commit (https://pre-commit.com). docs/ci.md tells how to use them.

- id: groundcheck
  name: groundcheck
  description: Refuses a commit that makes a document false, also one that it does not touch.
  entry: groundcheck check --staged
  language: rust
  # pre-commit installs the package at the root, which is the library. It passes what follows `cli:` to another
  # `cargo install`, and that one builds the command from the same clone.
  additional_dependencies: ["cli:--path=hosts/cli"]
  pass_filenames: false
  # pre-commit does not count a deleted file as a reason to run a hook.
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: groundcheck-files
  name: groundcheck (files)
  description: Checks the whole of each document that is committed.
  entry: groundcheck check --skip-unknown --force-exclude
  language: rust
  additional_dependencies: ["cli:--path=hosts/cli"]
  types: [text]
  # One process lists the project once, and uses every core by itself.
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: groundcheck-installed
  name: groundcheck
  description: As `groundcheck`, with the command in node_modules or on the PATH.
  entry: scripts/run-installed.sh check --staged
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: groundcheck-files-installed
  name: groundcheck (files)
  description: As `groundcheck-files`, with the command in node_modules or on the PATH.
  entry: scripts/run-installed.sh check --skip-unknown --force-exclude
  language: script
  types: [text]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
