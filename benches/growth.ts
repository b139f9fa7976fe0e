// Time and memory of each checker at a usual size and at ten times that. Both should grow by about ten at most.

import { readFileSync } from 'node:fs';
import * as groundcheck from 'groundcheck';
import { at, stop } from '../scripts/lib/shell.ts';
import { chain } from './models.ts';

type Work = () => Promise<groundcheck.AnyReport>;

const example = (path: string): string => readFileSync(at('examples', path), 'utf8');
const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const on =
  <In>(input: In, check: (input: In) => ReturnType<Work>): Work =>
  () =>
    check(input);

const ofOnePath: string[] = example('trace/honest.jsonl').match(/(?<=^\d+:).*"P2".*/gm) ?? [];
const trace = (count: number): string =>
  lines(count, (n) => `${String(n + 1).padStart(4, '0')}:${ofOnePath[n % 4]?.replace('"P2"', `"P${n >> 2}"`)}`);
const traced = { files: { 'src/refund.py': example('trace/src/refund.py') } };

/** Each with its usual size. */
const JOBS: Record<string, [number, (size: number) => Work | Promise<Work>]> = {
  'states in JSON': [2000, (size) => on(JSON.stringify(chain(size).model), groundcheck.checkModel)],
  'rows of a table': [
    1000,
    (size) =>
      on(`State | Event | Next\n${lines(size, (n) => `S${n} | e${n % 9} | S${n + 1}`)}`, groundcheck.checkModel),
  ],
  'arrows in Mermaid': [
    1000,
    (size) => on(`stateDiagram\n${lines(size, (n) => `S${n} --> S${n + 1} : e${n % 9}`)}`, groundcheck.checkModel),
  ],
  'states in XState': [
    1000,
    (size) =>
      on(
        `createMachine({ initial: 's0', states: { ${lines(size, (n) => `s${n}: { on: { go: 's${(n + 1) % size}' } },`)} } })`,
        groundcheck.checkModel,
      ),
  ],
  'bytes of a payload': [
    2e6,
    async (size) => {
      const payload = Buffer.alloc(size, 'a');
      const { details } = await groundcheck.sealEnvelope(payload, { file: 'a.md', from: 'scout', to: 'builder' });
      return () => groundcheck.verifyEnvelope(details.envelope ?? {}, { payload });
    },
  ],
  'messages under a record': [
    2000,
    (size) => {
      const conversation = lines(size, (n) => `## s${n + 1} owner\n${'We keep the queue small. '.repeat(20)}${n}`);
      return () => groundcheck.checkRecord(example('record/misquoted.json'), { conversation });
    },
  ],
  'claims, each with its file': [
    500,
    (size) => {
      const files = Object.fromEntries(Array.from({ length: size }, (_, n) => [`src/a${n}.ts`, `const MAX_${n} = 3;`]));
      const text = lines(size, (n) => `\`MAX_${n}\` in \`src/a${n}.ts:1\` is ${n % 10 ? 3 : 4}.\n`);
      return () => groundcheck.checkClaims(text, { files });
    },
  ],
  'lines of a trace, resumed': [10_000, (size) => on(trace(size), (text) => groundcheck.resumeTrace(text, traced))],
  'lines of a trace, audited': [1000, (size) => on(trace(size), (text) => groundcheck.auditTrace(text, traced))],
  'branches of a graph': [
    200,
    (size) => on(`graph TD\n${lines(size, (n) => `a${n} --> b${n} & c${n} --> a${n + 1}`)}`, groundcheck.planPaths),
  ],
  'lines of coverage': [
    10_000,
    (size) =>
      on(
        [{ lcov: `SF:a.c\n${lines(size, (n) => `DA:${n + 1},${n % 3}`)}end_of_record`, passed: false }],
        groundcheck.rankLines,
      ),
  ],
};

const compiled = new WebAssembly.Module(readFileSync(at('pkg/dist/groundcheck.wasm')));
const { instantiate } = WebAssembly;
let memory: WebAssembly.Memory | undefined;
WebAssembly.instantiate = (async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
  const instance = await instantiate(module, imports);
  memory = instance.exports.memory as WebAssembly.Memory;
  return instance;
}) as typeof instantiate;

/** The memory grows ahead in large steps, so this counts the pages that were written to. */
function usedBytes(): number {
  const [bytes, blank] = [Buffer.from(memory?.buffer ?? new ArrayBuffer(0)), Buffer.alloc(4096)];
  let used = 0;
  for (let start = 0; start < bytes.length; start += blank.length)
    if (!blank.equals(bytes.subarray(start, start + blank.length))) used += blank.length;
  return used;
}

/** The best of seven rounds, and the memory of an instance that has done nothing else. */
async function cost(work: Work): Promise<[milliseconds: number, megabytes: number]> {
  await groundcheck.init(compiled);
  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < 7; round++) {
    const start = performance.now();
    const { verdict, findings } = await work();
    best = Math.min(best, performance.now() - start);
    if (verdict === 'invalid') stop(`The input is invalid: ${findings[0]?.message}`);
  }
  return [best, usedBytes() / 1e6];
}

for (const [name, [size, make]] of Object.entries(JOBS)) {
  // The larger one first, so that V8 has optimised the code for both.
  const [[longer, larger], [time, space]] = [await cost(await make(10 * size)), await cost(await make(size))];
  const grown = (from: number, to: number, unit: string): string =>
    `${from.toFixed(1)} to ${to.toFixed(1)} ${unit} (${(to / from).toFixed(1)}×)`;
  console.log(`${size} ${name}: ${grown(time, longer, 'ms')}, ${grown(space, larger, 'MB')}`);
}
