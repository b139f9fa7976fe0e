// A trace's paths by status, what is left to do, and each quote beside the real lines.

import type { PathEvidence, PathProof, PathState, TraceDetails } from 'groundcheck';
import { badge, type Child, element, firstOf, sideBySide, type Tone } from '../dom.ts';
import { differing } from './marked.ts';

interface Path extends PathState {
  proof?: PathProof;
  tone: Tone;
  label: string;
}

const ORDER: Tone[] = ['error', 'warning', 'open', 'pass'];

function labelled(state: PathState, proof?: PathProof): Path {
  const isPass = state.status.endsWith('PASS');
  if (isPass && !proof?.stands) return { ...state, proof, tone: 'error', label: `${state.status}, not upheld` };
  return {
    ...state,
    proof,
    tone: isPass ? 'pass' : state.status.endsWith('FAIL') ? 'error' : 'open',
    label: state.status,
  };
}

export function traceView({ paths: states, queue, computed, declared, audit }: TraceDetails): Child[] {
  const paths = states
    .map((state, index) => labelled(state, audit?.proofs[index]))
    .sort((left, right) => ORDER.indexOf(left.tone) - ORDER.indexOf(right.tone));
  const counts = new Map<string, [Tone, number]>();
  for (const { label, tone } of paths) counts.set(label, [tone, (counts.get(label)?.[1] ?? 0) + 1]);
  const reasons = new Map(states.map(({ id, action, reason }) => [id, `${action}, since ${reason}`]));
  const [waiting, moreWaiting] = firstOf(queue, (id) =>
    element('li', '', element('code', '', id), ` ${reasons.get(id)}`),
  );
  const [views, more] = firstOf(paths, pathView);
  const agreement =
    declared && computed ? (declared === computed ? badge('pass', 'agrees') : badge('error', 'differs')) : undefined;
  return [
    sideBySide(
      ['Declared', element('p', 'large', declared ?? 'no verdict yet')],
      ['The records give', element('p', 'large', computed ?? 'no verdict', ' ', agreement)],
    ),
    element('p', 'row', ...[...counts].map(([label, [tone, count]]) => badge(tone, `${label}: ${count}`))),
    element(
      'div',
      'queue',
      element('p', 'side', 'To resume'),
      queue.length > 0 ? element('ol', '', ...waiting) : element('p', 'hint', 'No path is waiting.'),
      moreWaiting,
    ),
    ...views,
    more,
  ];
}

function pathView({ id, proof, tone, label }: Path, index: number): HTMLElement {
  const { description, evidence = [], failure } = proof ?? {};
  const summary = element(
    'summary',
    '',
    element('span', '', element('strong', '', id), ` ${description ?? ''}`),
    badge(tone, label),
  );
  const view = element(
    'details',
    'path',
    summary,
    failure ? element('p', 'hint', [failure.location, failure.reason].filter(Boolean).join(': ')) : undefined,
    ...evidence.map(evidenceView),
    evidence.length === 0 && element('p', 'hint', 'It cites no evidence.'),
  );
  return Object.assign(view, { open: tone === 'error' || index === 0 });
}

function evidenceView({ file, line, quote, actual, confirmed, weight, declaredWeight }: PathEvidence): HTMLElement {
  const [quoted, real] = differing(quote, confirmed ? quote : (actual ?? quote));
  const state =
    confirmed == null
      ? badge('open', 'not read again')
      : confirmed
        ? badge('pass', 'is there')
        : badge('error', 'is not there');
  const weights = weight === declaredWeight ? weight : `${weight}, declared ${declaredWeight}`;
  return element(
    'div',
    'evidence',
    element('p', 'row', element('code', '', `${file}:${line}`), state, element('span', 'hint', `weight ${weights}`)),
    sideBySide(
      ['Quoted', quoted],
      [
        'In the file',
        actual == null
          ? element('p', 'hint', confirmed === false ? 'No such lines.' : 'Not read.')
          : confirmed
            ? element('pre', '', actual)
            : real,
      ],
    ),
  );
}
