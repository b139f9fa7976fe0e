// Where the build puts things.

import { resolve } from 'node:path';
import { at, executable, root } from './shell.ts';

export const targetFolder: string = resolve(root, process.env.CARGO_TARGET_DIR || 'target');
/** `npm test` sets it. The command that the Rust tests build then serves the other tests too, which saves minutes. */
export const isBuildForTests: boolean = process.env.GROUNDCHECK_BUILD === 'test';
export const nativeCommand: string = resolve(
  targetFolder,
  isBuildForTests ? 'debug' : 'release',
  executable('groundcheck'),
);
export const generatedFolder: string = at('pkg', 'generated');
export const packageFolder: string = at('pkg', 'dist');
export const pageFolder: string = at('www', 'dist');
export const extensionFile: string = resolve(targetFolder, 'groundcheck.vsix');
