// Where the build puts things.

import { resolve } from 'node:path';
import { at, executable, root } from './shell.ts';

export const targetFolder: string = resolve(root, process.env.CARGO_TARGET_DIR || 'target');
export const nativeCommand: string = resolve(targetFolder, 'release', executable('groundcheck'));
export const generatedFolder: string = at('pkg', 'generated');
export const packageFolder: string = at('pkg', 'dist');
export const pageFolder: string = at('www', 'dist');
export const extensionFile: string = resolve(targetFolder, 'groundcheck.vsix');
