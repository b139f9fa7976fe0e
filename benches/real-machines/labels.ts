// What a model read in each file before the command was run on it. The files are other people's, so the labels hold
// digests in place of their words.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

/** A `drawing` has boxes or vertical arrows. It need not be read, as long as the report says that it was not. */
export const KINDS = ['arrows', 'table', 'mermaid', 'flowchart', 'plantuml', 'graphviz', 'xstate', 'drawing'] as const;
export type Kind = (typeof KINDS)[number];

export type Fault = 'dead end' | 'trap' | 'ambiguous' | 'unreachable' | 'invalid';

/** The first line and the last. */
export type Lines = [number, number];

/** Digests, with spaces between them. */
type Digests = string;

export interface Machine {
  lines: Lines;
  kind: Kind;
  /** Each `pairDigest` that a right reading has. */
  pairs?: Digests;
  /** In place of `pairs` for XState and nested machines, whose pairs depend on how they are flattened. */
  states?: Digests;
  /** Further pairs or states that a right reading may have, where the text allows both. */
  optional?: Digests;
  /** From a state's other name, such as a node's id beside its label, to the name that the labels use. */
  aliases?: Record<string, string>;
  /** The states that the drawing is really wrong about. A state that is meant as an end is no dead end. */
  faults?: Record<string, Fault>;
}

export interface LabelledFile {
  /** As in `https://github.com/OWNER/NAME`. */
  repository: string;
  commit: string;
  path: string;
  /** All of its machines. A file with none has only something that looks like one. */
  machines: Machine[];
  /** Fragments and mentions in prose: it is no fault to read them, and none to leave them. */
  unsure?: Lines[];
}

export function readLabels(path: string): LabelledFile[] {
  return JSON.parse(readFileSync(path, 'utf8'));
}

export function split(digests: Digests | undefined): string[] {
  return digests?.split(' ') ?? [];
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 6);
}

function lettersOf(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Case, punctuation and a remark in brackets make no other state: `IN_PROGRESS` is `[In progress] (default)`. */
export function nameDigest(name: string): string {
  return digest(lettersOf(name.replace(/\([^()]*\)/g, '')) || lettersOf(name));
}

/** Takes the digests of two names. */
export function pairDigest(from: string, to: string): string {
  return digest(`${from}>${to}`);
}
