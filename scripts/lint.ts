// `npm run lint`, after the build: formatting, lints, types, and the claims in the docs.

import { readFileSync } from 'node:fs';
import { nativeCommand } from './lib/paths.ts';
import { at, run, runPackage, say, stop } from './lib/shell.ts';
import { ensureRust, WASM_TARGET } from './lib/tools.ts';
import { cratesOf, SHIPPED_MODULES } from './lib/wasm.ts';

const DENY_WARNINGS: string[] = ['--', '-D', 'warnings'];

/** The features that `all-checkers` turns on, so that a new checker is linted with no change here. */
function checkerFeatures(): string[] {
  const list = /^all-checkers = (\[.*\])/m.exec(readFileSync(at('Cargo.toml'), 'utf8'))?.[1];
  return list ? JSON.parse(list) : stop('Cargo.toml does not have the feature `all-checkers` on one line.');
}

ensureRust();
say('rustfmt');
run('cargo', ['fmt', '--all', '--check']);
say('clippy');
run('cargo', ['clippy', '--locked', '--workspace', '--all-targets', ...DENY_WARNINGS]);
// The parity test includes its cases when it is compiled. To be linted, any file will do.
process.env.PARITY_CASES = at('package.json');
run('cargo', [
  'clippy',
  '--locked',
  '--target',
  WASM_TARGET,
  ...cratesOf(SHIPPED_MODULES),
  '--all-targets',
  '--all-features',
  ...DENY_WARNINGS,
]);
say('Each checker by itself');
for (const checker of checkerFeatures())
  run('cargo', [
    'clippy',
    '--locked',
    '-p',
    'groundcheck',
    '--no-default-features',
    '--features',
    checker,
    ...DENY_WARNINGS,
  ]);
say('Biome');
runPackage('@biomejs/biome/bin/biome', ['ci', '--error-on-warnings', '.']);
say('tsc');
runPackage('typescript/bin/tsc', ['-p', '.']);
say('groundcheck');
run(nativeCommand, ['check', 'README.md', 'docs']);
