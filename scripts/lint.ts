// `npm run lint`, after the build: formatting, lints, types, and the claims in the docs.

import { nativeCommand } from './lib/paths.ts';
import { at, run, runPackage, say } from './lib/shell.ts';
import { ensureRust, WASM_TARGET } from './lib/tools.ts';

const DENY_WARNINGS: string[] = ['--', '-D', 'warnings'];
const WASM_HOSTS: string[] = ['js', 'component', 'wasi'].flatMap((host) => ['-p', `groundcheck-${host}`]);
const CHECKERS: string[] = ['claims', 'envelope', 'fsm', 'gate', 'record', 'repro', 'trace'];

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
  ...WASM_HOSTS,
  '--all-targets',
  '--all-features',
  ...DENY_WARNINGS,
]);
say('Each checker by itself');
for (const checker of CHECKERS)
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
