// Gives the core a workspace's paths, and the content of the files that a run asks for.

import { encode, rawContent, toBytes, Unreadable } from './input.js';
import type { Core } from './instance.js';
import type { CoreCheck } from './request-inputs.js';
import type { Workspace } from './workspace.js';

type CoreFiles = InstanceType<Core['Files']>;

/** Up to this many files are handed over at once, which saves a second round. */
const FEW_FILES = 8;

/** A workspace's listing stays in the core, so a call costs nothing for the files that it does not need. */
const listings = new WeakMap<Workspace, { core: Core; listing: CoreFiles }>();

/** @internal */
export function listingOf(workspace: Workspace, core: Core): CoreFiles {
  const kept = listings.get(workspace);
  const isKept = kept?.core === core;
  const listing = isKept ? kept.listing : new core.Files();
  const paths = [...((isKept && workspace.changed) || workspace.files.keys())];
  try {
    for (const exist of [false, true]) {
      const chosen = paths.filter((path) => workspace.files.has(path) === exist && !path.includes('\0'));
      if (chosen.length > 0) listing.list(encode(`${chosen.join('\0')}\0`), exist);
    }
  } catch (limit) {
    if (!isKept) listing.free();
    throw typeof limit === 'string' ? new Unreadable(limit, 'Leave out what is built or installed.') : limit;
  }
  listings.set(workspace, { core, listing });
  workspace.changed = new Set();
  return listing;
}

/** `undefined` is a file that is not there, and `null` one that cannot be read, which stays in the report's `needs`. */
function give(check: CoreCheck, path: string, content: unknown, core: Core): void {
  if (content === undefined) check.provide(path);
  else if (content !== null) check.provide(path, toBytes(rawContent(content), core.maxInputBytes()));
}

/** @internal */
export function provideIfFew(check: CoreCheck, workspace: Workspace, core: Core): void {
  if (workspace.files.size > FEW_FILES) return;
  for (const [path, content] of workspace.files) if (!path.endsWith('/')) give(check, path, content, core);
}

/** @internal */
export function provide(check: CoreCheck, path: string, workspace: Workspace, core: Core): Promise<void> {
  return workspace.content(path).then(
    (content) => give(check, path, content, core),
    (error) => check.provide(path, undefined, `cannot be read: ${error}`),
  );
}
