// Runs the native command on documents.

import { spawnSync } from 'node:child_process';
import type { ClaimsDetails, Finding } from 'groundcheck';
import { nativeCommand } from '../../scripts/lib/paths.ts';
import { stop } from '../../scripts/lib/shell.ts';
import type { Document } from './repositories.ts';

/** `GROUNDCHECK` names another build of the command, such as an earlier release to compare with. */
export const command: string = process.env.GROUNDCHECK || nativeCommand;

export interface Checked {
  document: Document;
  findings: Finding[];
  details: ClaimsDetails;
}

/** The documents must be of one repository and one commit. */
export function checkTogether(documents: Document[]): Checked[] {
  const [first] = documents;
  if (!first) return [];
  const paths = documents.map(({ path }) => `./${path}`);
  const args = ['claims', 'check', ...paths, '--root', '.', '--rev', first.commit, '--format', 'json'];
  const { stdout, stderr } = spawnSync(command, args, { cwd: first.root, encoding: 'utf8', maxBuffer: 1 << 29 });
  const lines = stdout.split('\n').filter(Boolean);
  if (lines.length !== documents.length) stop(`The command failed in ${first.root}: ${stderr}`);
  return documents.map((document, index) => {
    const { findings, details } = JSON.parse(lines[index] ?? '');
    return { document, findings, details };
  });
}

export function checkAll(documents: Document[]): Checked[] {
  const commits = new Set(documents.map(({ commit }) => commit));
  return [...commits].flatMap((commit) => checkTogether(documents.filter((other) => other.commit === commit)));
}
