// Calls a check again with the files that it says it needs, until it needs no more.

import type { Report } from '../generated/types.js';
import { encode, rawContent, toBytes, Unreadable } from './input.js';
import type { Core } from './instance.js';
import { type Files, Workspace } from './workspace.js';

type Snapshot = InstanceType<Core['Files']>;

/** A file's content, or why it cannot be had. With neither, there is no such file. */
interface Lent {
  content?: Uint8Array;
  cause?: string;
}

/** Up to this many files are handed over at once, which saves a second round. */
const FEW_FILES = 8;

/** A workspace's listing stays in the core, so a call costs nothing for the files that it does not need. */
const listings = new WeakMap<Workspace, { core: Core; snapshot: Snapshot }>();

function listingOf(workspace: Workspace, core: Core): Snapshot {
  const kept = listings.get(workspace);
  const isKept = kept?.core === core;
  const snapshot = isKept ? kept.snapshot : new core.Files(false);
  const paths = [...((isKept && workspace.changed) || workspace.files.keys())];
  try {
    for (const exist of [false, true]) {
      const chosen = paths.filter((path) => workspace.files.has(path) === exist && !path.includes('\0'));
      if (chosen.length > 0) snapshot.list(encode(`${chosen.join('\0')}\0`), exist);
    }
  } catch (limit) {
    if (!isKept) snapshot.free();
    throw typeof limit === 'string' ? new Unreadable(limit, 'Leave out what is built or installed.') : limit;
  }
  listings.set(workspace, { core, snapshot });
  workspace.changed = new Set();
  return snapshot;
}

/**
 * Gives what `check` gives last. `given` are further files, by path, and `foresee` names some to read first.
 * @internal
 */
export async function withFiles(
  core: Core,
  files: Files | undefined,
  check: (snapshot: Snapshot) => string,
  given: Iterable<[string, unknown]> = [],
  foresee?: (snapshot: Snapshot) => string[],
): Promise<string> {
  const workspace = files && (files instanceof Workspace ? files : new Workspace(files));
  const lent = new Map<string, Lent>();
  const lend = (path: string, content: unknown): void => {
    if (content === undefined) lent.set(path, {});
    else if (content !== null) lent.set(path, { content: toBytes(rawContent(content), core.maxInputBytes()) });
  };
  for (const [path, content] of given) lend(path, content);
  if (workspace && workspace.files.size <= FEW_FILES)
    for (const [path, content] of workspace.files) if (!path.endsWith('/')) lend(path, content);
  const own =
    workspace === files && workspace ? undefined : workspace ? listingOf(workspace, core) : new core.Files(true);
  // Lending, asking and restoring are one step, since other calls share the listing.
  const ask = <Answer>(question: (snapshot: Snapshot) => Answer): Answer => {
    const snapshot = own ?? listingOf(workspace as Workspace, core);
    for (const [path, { content, cause }] of lent) snapshot.lend(path, content, cause);
    try {
      return question(snapshot);
    } finally {
      if (!own) snapshot.restore();
    }
  };
  /** Tells whether any could be had. */
  const fetch = async (paths: string[]): Promise<boolean> => {
    const known = lent.size;
    for (const path of paths) {
      const refuse = (error: unknown): void => void lent.set(path, { cause: `cannot be read: ${error}` });
      await workspace?.content(path).then((content) => lend(path, content), refuse);
    }
    return lent.size > known;
  };
  try {
    if (foresee && workspace) await fetch(ask(foresee));
    for (;;) {
      const report = ask(check);
      // Most reports need nothing, and are then not parsed twice. Inside a string, the quotes would be escaped.
      const needsNothing = !/"needs":\[(.)/.exec(report)?.[1]?.startsWith('"');
      if (!workspace || needsNothing || !(await fetch((JSON.parse(report) as Report).needs))) return report;
    }
  } finally {
    own?.free();
  }
}
