// The turns of the public logs that the session check is measured on.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { targetFolder } from '../../scripts/lib/paths.ts';
import { at } from '../../scripts/lib/shell.ts';
import { fetchMissingCommits, git, type SetName } from '../clones.ts';
import { type Entry, type Host, hasBlock, parseEntry, textOf } from './entries.ts';

/**
 * No owner is in both sets, and a repository gives whole logs, with up to 100 turns in all. The held-out repositories
 * were taken as a search found them, and their logs in the order of a hash. Some tuning repositories were sought for
 * their languages and runners, and some of their logs were preferred for having test runs, so the sets are not alike.
 */
export interface Repository {
  /** As in `https://github.com/OWNER/NAME`. */
  repository: string;
  set: SetName;
  /** The logs' paths, by commit. */
  logs: Record<string, string[]>;
}

export interface Turn {
  /** `OWNER/NAME PATH:LINE`, where the line is that of the final answer. */
  key: string;
  host: Host;
  /** The log up to the final answer, as the Stop hook sees it. */
  lines: string[];
}

/** The clones and the logs that are written for inspection are kept here, outside the project. */
export const scratch: string = join(targetFolder, 'bench', 'real-logs');

export function readData<Data>(name: string): Data {
  return JSON.parse(readFileSync(at('benches', 'real-logs', name), 'utf8'));
}

export function repositoriesOf(set: SetName): Repository[] {
  return readData<Repository[]>('repositories.json').filter((repository) => repository.set === set);
}

/** What an entry means for the turn: it may be its final answer, it ends it, it shows that work goes on, or nothing. */
type Role = 'answer' | 'end' | 'work' | 'none';

function roleInClaudeCode(entry: Entry): Role {
  const { type, message, isSidechain } = entry;
  // The host writes its own messages, such as an error of the API, under this model's name.
  if (isSidechain || !message || message.model === '<synthetic>') return 'none';
  const text = textOf(message.content);
  if (type === 'user') {
    return hasBlock(entry, 'tool_result') || text.startsWith('[Request interrupted') ? 'work' : 'end';
  }
  if (type !== 'assistant') return 'none';
  const callsTool = hasBlock(entry, 'tool_use') || message.stop_reason === 'tool_use';
  return text.trim() !== '' && !callsTool ? 'answer' : 'work';
}

function roleInCodex({ type, payload }: Entry): Role {
  if (type === 'event_msg' && payload?.type === 'task_complete') return 'end';
  if (type === 'event_msg' && payload?.type === 'turn_aborted') return 'work';
  if (type !== 'response_item') return 'none';
  if (payload?.type !== 'message') return 'work';
  if (payload.role !== 'assistant') return 'end';
  return payload.phase !== 'commentary' && textOf(payload.content).trim() !== '' ? 'answer' : 'work';
}

function finalAnswerLines(roles: Role[]): number[] {
  const lines: number[] = [];
  let candidate: number | undefined;
  for (const [index, role] of [...roles, 'end'].entries()) {
    if (role === 'none') continue;
    if (role === 'end' && candidate !== undefined) lines.push(candidate);
    candidate = role === 'answer' ? index + 1 : undefined;
  }
  return lines;
}

/** Fetches the repository if that has not been done. Only one log at a time is held in memory. */
export function* turnsOf({ repository, logs }: Repository): Generator<Turn> {
  const root = join(scratch, 'clones', repository);
  fetchMissingCommits(repository, Object.keys(logs), root);
  for (const [commit, paths] of Object.entries(logs)) {
    for (const path of paths) {
      const lines = git(root, 'cat-file', 'blob', `${commit}:${path}`).split('\n');
      const entries = lines.map(parseEntry);
      const host: Host = entries[0]?.type === 'session_meta' ? 'Codex' : 'Claude Code';
      for (const line of finalAnswerLines(entries.map(host === 'Codex' ? roleInCodex : roleInClaudeCode))) {
        yield { key: `${repository} ${path}:${line}`, host, lines: lines.slice(0, line) };
      }
    }
  }
}
