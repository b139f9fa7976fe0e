// Calls of every checker but the one for state machines, which every host must answer alike.
// Each has the package's function and options, and the command line that means the same.

import { readFileSync } from 'node:fs';
import { at } from '../../../scripts/lib/shell.ts';
import { flags } from './command.ts';

export const example = (path) => readFileSync(at('examples', path), 'utf8');

const now = '2026-12-01T10:00:00Z';
const sidecar = example('envelope/findings.envelope.json');

export const HAND_OFF = {
  'findings.envelope.json': sidecar,
  'findings.md': example('envelope/findings.md'),
  'contracts/edge.yaml': example('envelope/contracts/scout-to-builder.yaml'),
};

function envelope(name, changes, options = { contracts: 'contracts' }) {
  const [file, files] = ['findings.envelope.json', { ...HAND_OFF, ...changes }];
  const args = ['envelope', 'verify', file, ...flags({ now, ...options })];
  return { name, call: 'verifyEnvelope', text: files[file], options: { file, files, now, ...options }, args };
}

function reproduction(name, text) {
  return { name, call: 'checkReproduction', text, options: { file: '<stdin>' }, args: ['repro', 'check', '-'] };
}

const session = example('record/session.jsonl');

function record(name, text, conversation = session, more = {}) {
  const files = { log: conversation, 'src/a.ts': 'const open = 1;' };
  const options = { file: '<stdin>', files, conversation, conversationFile: 'log', ...more };
  return {
    name,
    call: 'checkRecord',
    text,
    options,
    args: ['record', 'check', '-', '--conversation', 'log', ...flags(more)],
  };
}

function messages(name, text) {
  return { name, call: 'readConversation', text, options: { file: '<stdin>' }, args: ['record', 'messages', '-'] };
}

const anchors = '"anchors": [{ "path": "src/a.ts", "role": "evidence", "symbol": "shut" }], "aliases"';

const PROJECT = { 'src/pool.ts': example('claims/src/pool.ts'), 'skills/ship/SKILL.md': '---\nname: ship\n---\n' };

function claims(name, text, more = {}) {
  const options = { file: '<stdin>', files: { ...PROJECT, ...more } };
  return { name, call: 'checkClaims', text, options, args: ['claims', 'check', '-'] };
}

function anyKind(name, text) {
  return { name, call: 'check', text, options: { file: '<stdin>', files: PROJECT, now }, args: ['check', '-'] };
}

export const REFUNDS = { 'src/refund.py': example('trace/src/refund.py'), 'plan.md': example('trace/plan.md') };
const honest = example('trace/honest.jsonl');

function trace(verb, name, text, changes = {}) {
  const options = { file: '<stdin>', ...(verb !== 'repair' && { files: { ...REFUNDS, ...changes } }) };
  return { name, call: `${verb}Trace`, text, options, args: ['trace', verb, '-'] };
}

function graph(name, text) {
  return {
    name,
    call: 'planPaths',
    text,
    options: { file: '<stdin>', tier: 0 },
    args: ['trace', 'paths', '-', '--tier', '0'],
  };
}

function converted(name, text, to) {
  return {
    name,
    call: 'convertModel',
    text,
    options: { file: '<stdin>', to },
    args: ['fsm', 'convert', '-', '--to', to],
  };
}

export const CALLS = [
  ...['json', 'table', 'mermaid', 'promela'].map((to) => converted(to, example('fsm/player.xstate.js'), to)),
  converted('two machines', example('fsm/refactoring.md'), 'json'),
  converted('what a model cannot hold', 'stateDiagram\nA --> A : go [n < 9] / n = shuffle(n)', 'table'),
  anyKind('a plan with machines', example('fsm/refactoring.md')),
  anyKind('a diagram', example('fsm/order.mmd')),
  ...['honest', 'dishonest', 'virtual'].map((name) => trace('audit', name, example(`trace/${name}.jsonl`))),
  trace('audit', 'an unfinished trace', honest.slice(0, 2500)),
  trace('resume', 'after a change', honest, { 'src/refund.py': 'pass' }),
  trace('resume', 'a broken line', `${honest}0021:{]`),
  trace('resume', 'no trace', 'é😀'),
  trace('repair', 'an old trace', honest.replaceAll(/^\d+:/gm, '')),
  trace('repair', 'none to repair', 'é😀'),
  graph('a flowchart', example('trace/refund.mmd')),
  graph('loops, one of them endless', 'graph TD; a-->b-->c-->c-->b-->z; b-->d-->d'),
  graph('no graph', '{}'),
  anyKind('a trace', honest),
  claims('a plan with faults', example('claims/plan.md')),
  claims('a sound one', 'Thé 😀 `ship` skill never reads `src/pool.ts:2` (~13 lines).'),
  claims('bad settings', 'See `src/pool.ts`.', { 'groundcheck.json': '{ "version": 3 }' }),
  anyKind('a plan', example('claims/plan.md')),
  anyKind('a model', example('fsm/upload.json')),
  anyKind('a reproduction', example('repro/misstated.md')),
  anyKind('a record alone', example('record/record.json')),
  anyKind('no known kind', '{ "name": "a" }'),
  record('a sound record', example('record/record.json')),
  record('a misquoted one', example('record/misquoted.json'), session.slice(0, -9), { interactive: true }),
  record('with an anchor', example('record/record.json').replace('"aliases"', anchors), session, { allReplies: true }),
  record('a refused one', '{ "units": [{ "key": "é😀 PASSWORD=x" }] }'),
  record('no conversation', '{ "units": [] }', 'Hello'),
  messages('a log', session),
  messages('a print-out', '## s2 owner\r\n日本語\n## s1 assistant\nb'),
  messages('no owner', '{"type":"session_meta","payload":{}}'),
  envelope('a sound hand-off', {}),
  envelope('no contract', {}, {}),
  envelope('another receiver', {}, { receiver: 'vigil' }),
  envelope('strict', { 'findings.envelope.json': sidecar.replace(/01a\w+/, 'é😀') }, { strict: true }),
  envelope('other line ends', { 'findings.md': HAND_OFF['findings.md'].replaceAll('\n', '\r\n') }),
  envelope('no payload', { 'findings.envelope.json': sidecar.replace('findings.md', 'gone.md') }),
  envelope('a torn sidecar', { 'findings.envelope.json': sidecar.slice(0, 200) }),
  envelope('a bad contract', { 'contracts/edge.yaml': 'from: [' }),
  reproduction('a flaky failure', example('repro/flaky.md')),
  reproduction('a misstated one', example('repro/misstated.md')),
  reproduction('no record', '# Notes'),
];
