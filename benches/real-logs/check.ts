// Runs the native command on a log.

import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stop } from '../../scripts/lib/shell.ts';
import { command } from '../real-text/check.ts';

export interface Claim {
  kind: string;
  text: string;
  status: 'confirmed' | 'refuted' | 'unchecked';
  code?: string;
  reason?: string;
  call?: { tool: string; summary: string; line: number };
}

export interface Checked {
  /** The Stop hook would send the agent back. */
  isBlocked: boolean;
  claims: Claim[];
  /** What the command said, if it could not check the log. */
  error?: string;
}

/** The exit statuses of `pass`, `fail` and `inconclusive`. */
const STATUSES_WITH_VERDICT: (number | null)[] = [0, 1, 3];

// This is outside the project, so that the command finds neither settings nor a git repository above its root.
const folder: string = mkdtempSync(join(tmpdir(), 'groundcheck-real-logs-'));
const emptyRoot: string = join(folder, 'root');
mkdirSync(emptyRoot);
process.on('exit', () => rmSync(folder, { recursive: true }));

export function writeLog(path: string, lines: string[]): void {
  writeFileSync(path, `${lines.join('\n')}\n`);
}

/** Checks the last answer of the log. */
export function check(lines: string[]): Checked {
  const log = join(folder, 'session.jsonl');
  writeLog(log, lines);
  const args = ['session', 'check', log, '--root', emptyRoot, '--format', 'json'];
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: emptyRoot,
    encoding: 'utf8',
    maxBuffer: 1 << 26,
  });
  if (error) stop(`${command} could not be run: ${error.message}`);
  if (!STATUSES_WITH_VERDICT.includes(status)) {
    return { isBlocked: false, claims: [], error: `exit status ${status}: ${(stderr || stdout).trim().slice(0, 400)}` };
  }
  const { verdict, details } = JSON.parse(stdout);
  return { isBlocked: verdict === 'fail', claims: details?.claims ?? [] };
}
