// Holds what the command made of a file against the file's labels.

import type { Finding } from 'groundcheck';
import { type Fault, type LabelledFile, type Lines, type Machine, nameDigest, pairDigest, split } from './labels.ts';
import { type Found, isDocument, type Model, type Observed } from './observe.ts';

/** `reported` is not read, and the report says so. `silent` is not read, and the report has no word of it. */
export type Outcome = 'right' | 'misread' | 'reported' | 'silent';

export interface ScoredMachine {
  machine: Machine;
  outcome: Outcome;
  /** What was read and how it differs from the labels, or why it was not read. */
  remarks: string[];
}

export interface Scored {
  machines: ScoredMachine[];
  /** What was taken for a machine, read or not, where the labels have none. */
  falseFinds: Found[];
  errors: { finding: Finding; isReal: boolean }[];
}

/** The command may place a machine at its heading or lead-in, this many lines above it. */
const LEAD_IN = 3;

/** A state whose only step is to itself may be called a dead end or a trap. */
const CODES: Record<Fault, RegExp> = {
  'dead end': /^S[23]_/,
  trap: /^S[23]_/,
  ambiguous: /^S4_/,
  unreachable: /^S1_/,
  invalid: /^MODEL_INVALID$/,
};

function isWithin(line: number | undefined, [first, last]: Lines, above = 0): boolean {
  return line !== undefined && first - above <= line && line <= last;
}

function machineAt(file: LabelledFile, line: number | undefined): Machine | undefined {
  if (!isDocument(file.path) && file.machines.length === 1) return file.machines[0];
  const around = file.machines.find(({ lines }) => isWithin(line, lines));
  if (around || file.unsure?.some((lines) => isWithin(line, lines))) return around;
  return file.machines.find(({ lines }) => isWithin(line, lines, LEAD_IN));
}

function stateDigest({ aliases }: Machine, name: string): string {
  const digest = nameDigest(name);
  return aliases?.[digest] ?? digest;
}

/** The command writes a nested state as `outer.inner`. */
function innermost(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** The command's own states for a start or an end, such as `[*]`, are not the author's. */
function isMarker(name: string): boolean {
  return /\[(\*|start|inactive)\]$/.test(name);
}

/** From the digest of each pair or state that was read, to its text. */
function readingOf(machine: Machine, model: Model): Map<string, string> {
  if (machine.states) {
    const states = model.states.filter((state) => !isMarker(state));
    return new Map(states.map((state) => [stateDigest(machine, innermost(state)), state]));
  }
  const pairs = model.pairs.filter((pair) => !pair.some(isMarker));
  return new Map(
    pairs.map(([from, to]) => [pairDigest(stateDigest(machine, from), stateDigest(machine, to)), `${from} -> ${to}`]),
  );
}

function compare(machine: Machine, model: Model): ScoredMachine {
  const reading = readingOf(machine, model);
  const required = split(machine.pairs ?? machine.states);
  const allowed = [...required, ...split(machine.optional)];
  const missing = required.filter((digest) => !reading.has(digest));
  const extra = [...reading].filter(([digest]) => !allowed.includes(digest)).map(([, text]) => text);

  const remarks = [`read: ${[...reading.values()].join(', ')}`];
  if (required.length === 0) remarks.push('the labels give no pairs, so judge this reading by eye');
  else if (extra.length > 0) remarks.push(`not in the labels: ${extra.join(', ')}`);
  if (missing.length > 0) remarks.push(`missing: ${missing.length} of the ${required.length} in the labels`);
  return { machine, outcome: missing.length + extra.length === 0 ? 'right' : 'misread', remarks };
}

function scoreMachine(machine: Machine, found: Found[], findings: Finding[]): ScoredMachine {
  const models = found.flatMap(({ model }) => model ?? []);
  const [model] = models;
  if (!model) {
    const remarks = findings.map(({ code, message }) => `${code}: ${message}`);
    return { machine, outcome: findings.length > 0 ? 'reported' : 'silent', remarks };
  }
  if (models.length === 1) return compare(machine, model);
  const remarks = models.flatMap((part) => compare(machine, part).remarks);
  return { machine, outcome: 'misread', remarks: [`read as ${models.length} machines`, ...remarks] };
}

function isRealFault(machine: Machine | undefined, { code, evidence }: Finding): boolean {
  if (!machine) return false;
  const names = [evidence.state, evidence.states, evidence.from].flat().filter((name) => typeof name === 'string');
  return names.some((name) => {
    const fault = machine.faults?.[stateDigest(machine, machine.states ? innermost(name) : name)];
    return fault !== undefined && CODES[fault].test(code);
  });
}

export function score(file: LabelledFile, { found, findings }: Observed): Scored {
  // Outside a document no line is known, so the machines are paired with the labels in order.
  const labelOf = (one: Found): Machine | undefined =>
    isDocument(file.path) ? machineAt(file, one.line) : file.machines[found.indexOf(one)];
  const machineOf = (finding: Finding): Machine | undefined => machineAt(file, finding.location?.line);
  const isUnsure = ({ line }: Found): boolean => file.unsure?.some((lines) => isWithin(line, lines, LEAD_IN)) ?? false;

  const machines = file.machines.map((machine) => {
    const readings = found.filter((one) => labelOf(one) === machine);
    const isAbout = (finding: Finding): boolean => !isDocument(file.path) || machineOf(finding) === machine;
    return scoreMachine(machine, readings, findings.filter(isAbout));
  });
  // A refusal says nothing of the drawing, and already counts against the share that loads.
  const errors = findings.filter(({ severity, code }) => severity === 'error' && /^[SAC]\d+_/.test(code));
  return {
    machines,
    falseFinds: found.filter((one) => !labelOf(one) && !isUnsure(one)),
    errors: errors.map((finding) => ({ finding, isReal: isRealFault(machineOf(finding), finding) })),
  };
}
