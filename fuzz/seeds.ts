// The inputs from which each fuzz target starts.

import { readdirSync, readFileSync } from 'node:fs';
import { at } from '../scripts/lib/shell.ts';

const read = (...path: string[]): string => readFileSync(at(...path), 'utf8');
const example = (path: string): string => read('examples', path);
const parts = (...texts: string[]): string => texts.join('\f');
const blocks = (page: string): string[] => read('docs', page).match(/(?<=^```\w+\n)[\s\S]*?(?=^```$)/gm) ?? [];

const machines = ['fsm', 'protocols'].flatMap((folder) =>
  readdirSync(at('examples', folder)).map((name) => example(`${folder}/${name}`)),
);
const ofCodes = blocks('codes.md');
const models = ofCodes.filter((text) => text.includes('"transitions"'));
const traces = ['honest', 'dishonest', 'virtual'].map((name) => example(`trace/${name}.jsonl`));
const records = ['record', 'misquoted'].map((name) => example(`record/${name}.json`));
const reproductions = ['flaky', 'misstated'].map((name) => example(`repro/${name}.md`));
const documents = [example('claims/plan.md'), ...ofCodes.filter((text) => text.includes('`'))];
const sidecar = example('envelope/findings.envelope.json');

const LCOV = 'SF:src/refund.py\nDA:1,1\nDA:2,0\nBRDA:2,0,0,1\nBRDA:2,0,1,-\nend_of_record\n';
const MUTANTS = '{"files":{"src/refund.py":{"mutants":[{"status":"Killed"},{"status":"Survived"}]}}}';
const CONTEXT = '{"session":"x","edits":[{"path":"src/a.ts","via":"tool","turn":"t1"}]}';
const CONVERSATIONS: string[] = [
  example('record/session.jsonl'),
  '[{"id":"s1","role":"owner","text":"Use WebP."},{"id":"s2","role":"assistant","text":"Shall I?"}]',
  '## s1 owner\nUse WebP.\n## s2 assistant\nYes.\nEdits observed\n- src/a.ts (tool, t1)\n',
  '{"type":"session_meta","payload":{"id":"x"}}\n{"type":"event_msg","payload":{"type":"user_message","message":"Go"}}\n',
];
const FAILURES: string[] = [
  "thread 'a' (7) panicked at src/a.rs:4:5:\nassertion `left == right` failed\n  left: 1\n right: 2\n",
  'Traceback (most recent call last):\n  File "/work/a.py", line 3, in f\nValueError: 0x7f3a at 12:00:01\n',
  '_____ test_a _____\nE   assert 1 == 2\n\na.py:3: AssertionError\n',
  '--- FAIL: TestA (0.01s)\n    a_test.go:8: got 1\npanic: x\n\ngoroutine 1 [running]:\nmain.f()\n\t/work/a.go:3 +0x1d\n',
  'not ok 1 - a\nAssertionError [ERR_ASSERTION]: 1 == 2\n    at f (file:///work/a.js:3:9)\n',
];
const EXPRESSIONS: string[] = [
  parts('!seen[1 - self] || n == self', 'seen[self] = true', 'c?x', 'count(i in 0..N-1: in(P[i].B)) <= 1', 'N + 1'),
  parts('level > x and not (kind == ACK)', 'n += min(x, 2) * -3 / (free % 2)', 'hand?kind', 'P[n].x < len(c)'),
  parts(
    'all(i in 0..n: any(j in i..1: seen[j]))',
    'hand!if("n" > 0, kind, FIN)',
    'c?seen[x]',
    'P.A or free >= 9007199254740991',
  ),
  parts('', 'free *= free + 99999', 'hand?ACK'),
];
const ARROW_LISTS: string[] = [
  'new → (HELD) → running ─┬─► done | void\n ↑       │ (x)      └─► failed: crash [n < 2] / n++\n └─ retry ─┘\n',
  '- `a` <-> **b** (go), b --[x]--> {c, d}\n| any → e | stop |\nInvalid:\n❌ c -> a\nidle\n  → on\n  ↓\n(none)\n',
];
const PLANTUML: string[] = [
  'state "On" as P <<warm>> #red {\n[*] --> A\nA -[#blue]l-> [H] : go [n < 2] / n++\n||\nB <-- P.C\n}\nP --> ==bar==\n',
  "!define X y\n!include a\n/' b '/\nnote left of A\nentry / n = 0\nend note\nskinparam state {\n}\nA --> [*] : X\\\nz",
];
const FLOWCHARTS: string[] = [
  'S(( )) --> A & B["b<br>c"]:::d -- go --> C{n < 2?}\nC -->|yes| A\nC -. no .-> E([End]);Any ==> E\n',
  'subgraph P [Title]\nA e1@<--> B@{ shape: fork, label: "x" }\nend\nP --o C ~~~ D --- N[A note]\nstyle A fill:red\n',
];
const GRAPHVIZ: string[] = [
  'node [shape=doublecircle] e; s [shape=point]\ns -> a:p -> {b "c" + "d"} [label=<<b>go</b>>] /* x */ a -> e [dir=back]',
  'subgraph cluster_0 { label=On a [shape=record label="{<p>A|entry / n++}"] } a -> b [ltail=cluster_0] // groundcheck: init a',
];
const TABLES: string[] = [
  '| From | Event | To | Allowed |\n|---|---|---|---|\n| new | go | busy | ✅ |\n<!-- x -->\n| any | end | done | ❌ |\n',
  '| State \\ Event | go | end |\n|---|---|---|\n| new | busy / n++ | ignore |\n| busy | ❌ | [n > 0] done<br>[else] new |\n',
  '| From \\ To | new | busy | done |\n|---|---|---|---|\n| new | - | ✓ | ✗ |\n| busy | undo | - | X |\n',
  '┌──────┬──────┐\n│ State │ Next │\n├──────┼──────┤\n│ new │ done │\n│ done │ (none, final) │\n└──────┴──────┘\n',
  '=====  =====  ====\nState  Event  Next\n=====  =====  ====\nnew    go     busy\n       end    done\n=====  =====  ====\n',
];
const FORBIDDEN = '| From | To | Why |\n|---|---|---|\n| any except busy | done | ~~x~~ |\n';
const ENDS = 'Terminal states:\n- `done` (kept)\n\n`busy` is not final, and no transitions leave `done`.\n';
const CALLS: string[] = [
  '{"tool_name":"ExitPlanMode","tool_input":{"plan":"Fix `src/a.ts:4`."}}',
  '{"tool_name":"Edit","tool_input":{"file_path":"/work/notes.md","old_string":"More","new_string":"See `a/b.ts`"}}',
  '{"hook_event_name":"beforeMCPExecution","tool_name":"create_issue","tool_input":"{\\"body\\":\\"See `a/b.ts`\\"}"}',
  'cd src && gh pr create -R acme/shop -t x -b "$(cat <<\'EOF\'\nSee `a/b.ts`.\nEOF\n)" 2>&1',
  "echo $'See \\x60a/b.ts\\x60' | X=1 gh issue comment 3 -F -",
  '*** Begin Patch\n*** Update File: notes.md\n@@\n-More.\n+See `a/b.ts`.\n*** Add File: a.md\n+Hi\n*** End Patch\n',
];
const STATECHARTS = [
  `enum S { A = 'a' } const back = { BACK: \`#m.\${S.A}.h\` }, r = /['"]/;
setup({ guards: { low: ({ context: { n } }, { most }) => n < most && !/x/.test(s) } }).createMachine({
  id: 'm', context: () => ({ n: 0, k: 1, mode: null }), initial: S.A, states: {
    a: { type: 'parallel', on: { 'OUT.*': 'b' }, states: { h: { history: 'deep' },
      x: { initial: 'i', states: { i: { always: { guard: { type: 'low', params: { most: 1 } }, target: 'j' } }, j: { type: 'final' } } },
      y: { entry: [assign(({ context }) => ({ n: context.k, k: context.n, mode: 'on' })), raise({ type: 'GO' })] } } },
    b: { id: 'b', route: {}, on: { ...back }, after: { 5: { guard: ({ context }) => context.mode === 'on' } } } } })`,
  "Machine({ context: { n: 0 }, initial: 'a', on: { R: 'a' }, states: { a: { on: { '': { cond: (ctx) => ctx.n > 1, in: 'a', target: 'a' } } } } })",
];
const REQUESTS: object[] = [
  { verb: 'check', input: { path: 'plan.md' }, options: { root: '/work', maxStates: 300 } },
  { verb: 'listFiles', options: { glob: ['src/**'] } },
  { verb: 'findEnvelopes', path: '.' },
  { verb: 'checkToolCall', input: { text: example('gate/call.json') }, options: { now: '2026-12-01' } },
];
// One entry, for `src/pool.ts`: 60 bytes of times and hash, the name's length, the name and its padding.
const GIT_INDEX = `DIRC\0\0\0\x02\0\0\0\x01${'\0'.repeat(61)}\x0bsrc/pool.ts${'\0'.repeat(7 + 20)}`;

export const SEEDS: Record<string, string[]> = {
  model: [...models, ...blocks('systems.md'), parts(example('fsm/upload-broken.json'), example('fsm/upload.json'))],
  notation: [...machines, ...['notations.md', 'quantities.md', 'diagrams.md'].flatMap(blocks)],
  arrows: ARROW_LISTS,
  plantuml: PLANTUML,
  flowchart: FLOWCHARTS,
  graphviz: GRAPHVIZ,
  xstate: [example('fsm/player.xstate.js'), ...blocks('xstate.md'), ...STATECHARTS],
  table: TABLES.map((table) => parts(table, FORBIDDEN, ENDS)),
  expression: EXPRESSIONS,
  replay: [
    parts(example('replay/order.mmd'), example('replay/orders.jsonl'), '{"instanceField":"order.id","restart":true}'),
    parts(example('replay/order.mmd'), example('replay/orders.csv'), '{"anyStart":true,"unlogged":["pay"]}'),
    parts(example('fsm/player.xstate.js'), 'id;from;to\r\n"a\n""b";loading;failed\r\n'),
    parts(example('protocols/alternating-bit.mmd'), '{"event":"x"}\ntext\n', '{"ignoreUnknown":true}'),
  ],
  envelope: [parts(sidecar, example('envelope/contracts/scout-to-builder.yaml'), example('envelope/findings.md'))],
  repro: [...reproductions, ...FAILURES],
  record: CONVERSATIONS.flatMap((log) =>
    records.flatMap((record) => [parts(log, record), parts(log, record, CONTEXT, read('tests/data/records-v1.jsonl'))]),
  ),
  claims: documents.flatMap((text) => [
    parts(text, example('claims/src/pool.ts')),
    parts(text, example('trace/src/refund.py'), read('tests/data/settings-v1.json'), '*.log\n/dist/**\n!a[b-c].log\n'),
  ]),
  outline: readdirSync(at('tests/data/outline')).map((name) => read('tests/data/outline', name)),
  trace: traces.map((text) => parts(text, example('trace/src/refund.py'), '{"type":"PATH","id":"P9"}', LCOV, MUTANTS)),
  paths: [example('trace/refund.mmd'), '{"nodes":["a",{"id":"b"}],"edges":[["a","b"],["a","a"]]}', parts(LCOV, LCOV)],
  request: REQUESTS.map((request) => parts(JSON.stringify(request), '/src/**\n![a-c]*.md\n', GIT_INDEX)),
  terminal: [...machines, ...documents, ...traces, ...reproductions, sidecar],
  hook: CALLS.map((call) => parts(call, '{\n  "model": "a",\n  "hooks": { "Stop": [{ "hooks": [] }] }\n}\n')),
};
