// Clones of the public repositories that benchmarks are measured on.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { attempt, run } from '../scripts/lib/shell.ts';

/** Rules may be changed for the sake of the `tuning` set. The `held-out` set is run only to report. */
export type SetName = 'tuning' | 'held-out';

export function git(root: string, ...args: string[]): string {
  return execFileSync('git', ['-C', root, ...args], { encoding: 'utf8', maxBuffer: 1 << 28 });
}

/**
 * Makes sure that the clone in `root` has these commits of the GitHub repository `OWNER/NAME`. They are fetched by their
 * hashes, since many are on branches that a clone would not bring.
 */
export function fetchMissingCommits(repository: string, commits: string[], root: string): void {
  if (!existsSync(root)) run('git', ['init', '--quiet', root]);
  const missing = commits.filter((commit) => !attempt('git', ['-C', root, 'cat-file', '-e', commit]));
  if (missing.length > 0) run('git', ['-C', root, 'fetch', '--quiet', `https://github.com/${repository}`, ...missing]);
}
