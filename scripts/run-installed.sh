#!/usr/bin/env sh
# For pre-commit: runs the groundcheck that the project or the machine already has.
# It does not use npx, which would ask a registry for a package of that name.

if [ -x node_modules/.bin/groundcheck ]; then
  exec node_modules/.bin/groundcheck "$@"
fi
if command -v groundcheck >/dev/null; then
  exec groundcheck "$@"
fi
echo 'error: groundcheck is neither in node_modules nor on the PATH.' >&2
echo 'Install it, or take "-installed" off the id of the hook, and pre-commit builds it.' >&2
exit 2
