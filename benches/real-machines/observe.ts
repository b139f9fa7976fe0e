// What the native command makes of the machines in a file.

import { spawnSync } from 'node:child_process';
import type { ClaimsDetails, Finding } from 'groundcheck';
import { stop } from '../../scripts/lib/shell.ts';
import { command } from '../real-text/check.ts';
import type { Document } from '../real-text/repositories.ts';

export interface Model {
  states: string[];
  pairs: [string, string][];
}

/** Something that the command takes for a machine. */
export interface Found {
  /** Only a document's report says where its machines start. */
  line?: number;
  /** Missing if it could not be read. */
  model?: Model;
}

export interface Observed {
  found: Found[];
  /** Those about machines, without the ones about a document's other claims. */
  findings: Finding[];
}

interface Report<Details> {
  findings: Finding[];
  details: Details;
}

const ABOUT_MACHINES = /^(MODEL|[SAC]\d+)_|MACHINE/;
/** The codes and reasons that say that a machine was not read. */
const REFUSED = /MODEL_INVALID|unread|not_?read/i;

export function isDocument(path: string): boolean {
  return /\.mdx?$/.test(path);
}

function reportsOf<Details>(root: string, args: string[]): Report<Details>[] {
  const options = { cwd: root, encoding: 'utf8', maxBuffer: 1 << 29 } as const;
  const { stdout, stderr, error } = spawnSync(command, [...args, '--root', '.', '--format', 'json'], options);
  if (error || !stdout) stop(`\`groundcheck ${args.join(' ')}\` failed in ${root}: ${error ?? stderr}`);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** A system or a chart with regions has several lists of states, at various depths. */
function modelOf(json: string): Model {
  const model: Model = { states: [], pairs: [] };
  JSON.parse(json, (key, value) => {
    if (!Array.isArray(value)) return value;
    for (const { id, from, to } of key === 'states' || key === 'transitions' ? value : []) {
      if (id) model.states.push(id);
      if (from) for (const source of [from].flat()) model.pairs.push([source, to ?? source]);
    }
    return value;
  });
  return model;
}

/** The file's machines as `--machine` counts them, with `undefined` for one that cannot be read. */
function modelsOf({ root, path }: Document): (Model | undefined)[] {
  const models: (Model | undefined)[] = [];
  for (let number = 1; ; number++) {
    const args = ['fsm', 'convert', `./${path}`, '--to', 'json', '--machine', String(number)];
    const [report] = reportsOf<{ text?: string | null }>(root, args);
    const codes = report?.findings.map(({ code }) => code) ?? [];
    if (codes.includes('OPTION_INVALID')) return models;
    const text = report?.details.text;
    // With no machine to count, every number gets the same refusal.
    if (!text && number > 50) return [];
    if (!text && report?.findings.some(({ message }) => message.includes('no state machine'))) return models;
    models.push(text ? modelOf(text) : undefined);
  }
}

function hasMostNames({ states }: Model, passage: string): boolean {
  const words = states.flatMap((state) => state.match(/[\p{L}\p{N}]+/gu) ?? []);
  return 2 * words.filter((word) => passage.includes(word)).length >= words.length;
}

/**
 * `check` says where each machine is, and `fsm convert` what it holds. They do not count alike: one lists the drawings
 * that it cannot read, and the other takes more tables. So each claim gets the next model that fits its passage.
 */
function observeDocument(document: Document, report: Report<ClaimsDetails> | undefined): Observed {
  const findings = report?.findings.filter(({ code }) => ABOUT_MACHINES.test(code)) ?? [];
  const claims = report?.details.claims?.filter(({ kind }) => kind === 'machine') ?? [];
  const models = claims.length > 0 ? modelsOf(document) : [];
  const lines = document.text.split('\n');

  const found = claims.map(({ line, status, reasonCode }, index): Found => {
    const end = claims.slice(index).find((next) => next.line > line)?.line;
    const isRefusal = ({ code, location }: Finding): boolean =>
      REFUSED.test(code) && !!location && location.line >= line && location.line < (end ?? Infinity);
    if (status === 'unchecked' && (REFUSED.test(reasonCode ?? '') || findings.some(isRefusal))) return { line };
    // A drawing has the same names as the table below it, and must not take the model of one that was checked.
    const checkedLater = claims.slice(index + 1).filter((next) => next.status !== 'unchecked');
    if (status === 'unchecked' && models.filter(Boolean).length <= checkedLater.length) return { line };

    const passage = lines.slice(line - 1, end).join('\n');
    const position = models.findIndex((model) => model && hasMostNames(model, passage));
    const model = models[position];
    models.splice(0, position + 1);
    if (!model && status !== 'unchecked') console.warn(`No model fits ${document.root}/${document.path}:${line}.`);
    return { line, model };
  });
  return { found, findings };
}

/** Runs `check` on documents of one repository, as a user would. */
export function observeDocuments(documents: Document[]): Observed[] {
  const [first] = documents;
  if (!first) return [];
  const reports = reportsOf<ClaimsDetails>(first.root, ['check', ...documents.map(({ path }) => `./${path}`)]);
  if (reports.length !== documents.length) stop(`There is not one report for each document in ${first.root}.`);
  return documents.map((document, index) => observeDocument(document, reports[index]));
}

export function observe(file: Document): Observed {
  if (isDocument(file.path)) return observeDocuments([file])[0] ?? { found: [], findings: [] };
  const findings = reportsOf(file.root, ['fsm', 'check', `./${file.path}`]).flatMap((report) => report.findings);
  return { found: modelsOf(file).map((model) => ({ model })), findings };
}
