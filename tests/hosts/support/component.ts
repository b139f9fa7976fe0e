import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageFolder } from '../../../scripts/lib/paths.ts';
import { at } from '../../../scripts/lib/shell.ts';
import { folderWith } from './folder.ts';

const component = join(packageFolder, 'groundcheck.component.wasm');

export function jco(verb, ...args) {
  const script = at('node_modules/@bytecodealliance/jco/dist/jco.js');
  return execFileSync(process.execPath, [script, verb, component, ...args], { encoding: 'utf8' });
}

/** The component's interface, through jco's translation of it. */
export async function underJco() {
  // Test files run side by side, so each has a folder of its own.
  const folder = folderWith({});
  jco('transpile', '--quiet', '--name', 'component', '-o', folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  return (await import(pathToFileURL(join(folder, 'component.js')).href)).checks;
}

const input = (val) => ({ tag: typeof val === 'string' ? 'text' : 'bytes', val });

function workspaceOf(files) {
  const file = ([path, content]) => [path, { tag: 'content', val: input(content) }];
  return { workspace: Object.fromEntries(Object.entries(files).map(file)) };
}

/** A call of the package as one of the component, in JSON. */
export function toWit({ call = 'checkModel', text, bytes, options: { files, ...options } = {} }) {
  const workspace = files ? [workspaceOf(files)] : [];
  if (options.conversation) options.conversation = input(options.conversation);
  return { call, args: [input(bytes ?? text), ...workspace, options] };
}

function inJco(checks, { call, args }) {
  const typed = (arg) => {
    if (!arg?.workspace) return arg?.tag === 'bytes' ? { ...arg, val: Uint8Array.from(arg.val) } : arg;
    const workspace = new checks.Workspace(false);
    for (const [path, file] of Object.entries(arg.workspace)) workspace.set(path, { ...file, val: typed(file.val) });
    return workspace;
  };
  return checks[call](...args.map(typed));
}

function inWasmtime(calls) {
  const args = [at('tests/hosts/support/wasmtime_host.py'), component];
  const printed = execFileSync(process.env.TEST_PYTHON, args, { input: JSON.stringify(calls), maxBuffer: 1 << 28 });
  return JSON.parse(printed.toString());
}

/** Makes a call that `toWit` gave. */
export const callJco = (checks, call) => fromWit(inJco(checks, call));

/** For each call, a report or `{ trap }`. */
export function underWasmtime(calls) {
  const results = inWasmtime(calls.map(({ fuel, memory, ...call }) => ({ fuel, memory, ...toWit(call) })));
  return results.map((result) => (result.trap ? result : fromWit(result)));
}

const asRun = (request, files) => ({ call: 'run', args: [JSON.stringify(request), workspaceOf(files)] });

/** The report of each request, through the function `run`. */
export const runInJco = (checks, requests, files) =>
  requests.map((request) => JSON.parse(inJco(checks, asRun(request, files))));

export const runInWasmtime = (requests, files) =>
  inWasmtime(requests.map((request) => asRun(request, files))).map((report) => JSON.parse(report));

/** WIT records in the shape of the JSON report. */
export function fromWit({ findings, omitted, details, ...report }) {
  const plain = (value) => (typeof value === 'bigint' ? Number(value) : value);
  const object = (pairs) => Object.fromEntries(pairs.map(([name, value]) => [name, plain(value.val ?? value)]));
  const finding = ({ location, path, evidence, ...rest }) => ({
    ...rest,
    ...(location && { location }),
    ...(path && { path: path.map((step) => ({ ...step, vars: object(step.vars) })) }),
    evidence: JSON.parse(evidence),
  });
  return {
    ...report,
    findings: findings.map(finding),
    ...(omitted.length > 0 && { omitted: object(omitted) }),
    details: JSON.parse(details),
  };
}
