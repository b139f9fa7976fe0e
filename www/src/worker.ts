// Runs the checks off the page's thread.

import {
  auditTrace,
  type Content,
  type Control,
  check,
  checkClaims,
  checkModel,
  checkRecord,
  checkReproduction,
  checkSession,
  checkToolCall,
  convertModel,
  detect,
  formatReport,
  init,
  type ModelDetails,
  outline,
  readConversation,
  Workspace,
} from 'groundcheck';
import { bytesOf } from './dropped.ts';
import { verifyHandOff } from './hand-off.ts';
import type { Machine, PageReport, Reply, Request, Result } from './protocol.ts';
import type { Folder, Kind, ExtraInput as Second } from './saved-state.ts';
import type { AnyModel } from './views/model.ts';

/** The build says whether it has made that module. */
declare const HAS_MACHINES_MODULE: boolean;

/** A document's later machines are checked, and not drawn. */
const MAX_DRAWN = 20;

let running: AbortController | undefined;
let folder: Folder | null = null;
let workspace = new Workspace();
let pastedPaths: string[] = [];

/** The first load has only what machines need. A failure shows when the first check is tried. */
const load = (name: string): Promise<void> => init(new URL(name, import.meta.url)).catch(() => {});
let hasWholeModule = !HAS_MACHINES_MODULE;
load(hasWholeModule ? 'groundcheck.wasm' : 'machines.wasm');

function loadWholeModule(): void {
  if (!hasWholeModule) load('groundcheck.wasm');
  hasWholeModule = true;
}

const reply = (message: Reply): void => postMessage(message);

/** A folder is listed once. Its files are read when a check asks for them. */
function setFolder(changed: Folder | null): void {
  folder = changed;
  const listing = new Map([...(folder?.files.keys() ?? [])].map((path) => [path, null]));
  workspace = new Workspace(listing, (path) => bytesOf(folder?.files.get(path)));
}

/** A pasted file counts over that of the folder. */
function filesOf({ work }: Request): Workspace | undefined {
  for (const path of pastedPaths) folder?.files.has(path) ? workspace.set(path) : workspace.delete(path);
  const pasted = work.files.filter(({ path }) => path.trim() !== '');
  pastedPaths = pasted.map(({ path }) => path.trim());
  for (const { path, text } of pasted) workspace.set(path.trim(), text);
  return folder || pasted.length > 0 ? workspace : undefined;
}

function storedAt(path: string, { work }: Request): string | File | undefined {
  return work.files.findLast((pasted) => pasted.path.trim() === path)?.text ?? folder?.files.get(path) ?? undefined;
}

async function second({ dropped, work }: Request, name: Second): Promise<Content | undefined> {
  return (await bytesOf(dropped[name])) ?? (work[name] || undefined);
}

async function run(
  request: Request,
  kind: Kind | 'unknown',
  file: string,
  files: Workspace | undefined,
  control: Control,
): Promise<PageReport> {
  const {
    work: { text },
    key,
    maxStates,
  } = request;
  const root = request.root.trim() || undefined;
  if (kind === 'fsm') return checkModel(text, { file, maxStates, before: await second(request, 'before'), ...control });
  if (kind === 'claims') return checkClaims(text, { file, files, root });
  if (kind === 'trace') return auditTrace(text, { file, files, root });
  if (kind === 'session') return checkSession(text, { file, files });
  if (kind === 'gate') return checkToolCall(text, { files, root });
  if (kind === 'repro') return checkReproduction(text, { file });
  if (kind === 'envelope') {
    const [payload, contract] = [await second(request, 'payload'), await second(request, 'contract')];
    // Several contracts are divided as YAML divides documents.
    const contracts =
      typeof contract === 'string' ? contract.split(/^---\s*$/m).filter((part) => part.trim()) : contract && [contract];
    const options = { file, files, payload, contracts, hmacKey: key || undefined };
    return verifyHandOff(text, options, (path) => storedAt(path, request));
  }
  const conversation = kind === 'record' && (await second(request, 'conversation'));
  return conversation
    ? checkRecord(text, { file, files, root, conversation })
    : check(kind === 'record' ? '{ "units": [] }' : text, { file });
}

async function modelIn(text: Content | undefined, machine: number): Promise<AnyModel | undefined> {
  const json = text && (await convertModel(text, { to: 'json', machine })).details.text;
  return json ? JSON.parse(json) : undefined;
}

async function machinesOf(request: Request, details: ModelDetails): Promise<Machine[]> {
  const [machines, before]: [Machine[], Content | undefined] = [[], await second(request, 'before')];
  for (const [index, machine] of (details.machines ?? [{ line: 1, details }]).slice(0, MAX_DRAWN).entries()) {
    const { comparison } = machine.details;
    const earlier = comparison
      ? await modelIn(before ?? request.work.text, comparison.machine ?? index + 1)
      : undefined;
    machines.push({ ...machine, model: await modelIn(request.work.text, index + 1), earlier });
  }
  return machines;
}

async function resultOf(request: Request, control: Control): Promise<Result> {
  const [{ text, name, kind }, files] = [request.work, filesOf(request)];
  const file = name || '<input>';
  const detected = await detect(text, { file });
  const chosen = kind === 'auto' ? detected : kind;
  // The first module is compiled for its size, and the whole one searches faster.
  const isInFull = request.maxStates === undefined;
  if (chosen !== 'fsm' || isInFull) loadWholeModule();
  const report = await run(request, chosen, file, files, control);
  const conversation = report.kind === 'record' && (await second(request, 'conversation'));
  return {
    text,
    file,
    detected,
    report,
    outline: await outline(report),
    markdown: await formatReport(report, 'markdown'),
    machines: report.kind === 'fsm' ? await machinesOf(request, report.details) : [],
    messages: conversation ? (await readConversation(conversation)).details.messages : [],
  };
}

/** The first module traps where it comes to a part that it leaves out, such as the comparison of two machines. */
async function resultOfEitherModule(request: Request, control: Control): Promise<Result> {
  const startsOnFirstModule = !hasWholeModule;
  try {
    return await resultOf(request, control);
  } catch (error) {
    if (!startsOnFirstModule || !(error instanceof WebAssembly.RuntimeError)) throw error;
    loadWholeModule();
    return resultOf(request, control);
  }
}

addEventListener('message', async ({ data: request }: MessageEvent<Request>) => {
  running?.abort();
  running = new AbortController();
  const [{ id }, { signal }] = [request, running];
  if (request.folder !== undefined) setFolder(request.folder);
  // The requests that came during the last check are taken first, so that only the newest is run.
  await new Promise((resume) => setTimeout(resume));
  if (signal.aborted) return;
  try {
    const control: Control = { signal, onProgress: (progress) => reply({ id, progress }) };
    reply({ id, result: await resultOfEitherModule(request, control) });
  } catch (error) {
    if (!signal.aborted) reply({ id, error: error instanceof Error ? error.message : String(error) });
  }
});
