// The definitions that the command lists.

import { execFileSync } from 'node:child_process';
import { nativeCommand } from '../../scripts/lib/paths.ts';
import type { Listed } from './compare.ts';

export interface Outlined {
  path: string;
  definitions?: Listed[];
  readCleanly?: boolean;
}

/** What the registry says of each file in a folder. */
export function registry(root: string, fields: string): Outlined[] {
  const args = ['registry', '--root', root, '--fields', fields, '--format', 'json'];
  return JSON.parse(execFileSync(nativeCommand, args, { encoding: 'utf8', maxBuffer: 1 << 28 })).details.files;
}
