// What the drawing of one machine and that of a system have in common.

import type { Finding, ModelParts } from 'groundcheck';
import type { Marks } from './diagram.ts';
import type { Run } from './run.ts';

export interface Picture {
  view: HTMLElement;
  /** Shows a run after so many of its steps. */
  show(run: Run, at: number): void;
}

export interface PictureOptions {
  /** Which of a pair it shows. A model that is compared with none is the later one. */
  side: 'earlier' | 'later';
  findings: Finding[];
  /** What the other model of the pair lacks. */
  changed?: ModelParts;
  /** The width and the height that it is likely to have. */
  room: [number, number];
}

export const SIGNS = { earlier: '−', later: '+' } as const;

/** The gravest finding about a state decides its mark. `statesIn` gives the ids of those that one is about. */
export function flaggedStates(findings: Finding[], statesIn: (finding: Finding) => string[]): Marks['flagged'] {
  const flagged: Marks['flagged'] = new Map();
  for (const finding of findings.toReversed()) {
    if (finding.severity === 'info') continue;
    for (const id of statesIn(finding)) flagged.set(id, finding.severity);
  }
  return flagged;
}
