// Replaying a million events in Node, from a stream of bytes to the parsed report.

import { replayLog } from 'groundcheck';
import { stop } from '../scripts/lib/shell.ts';
import { timed } from './timing.ts';

const EVENTS = 1_000_000;
const PIECE_BYTES = 1 << 16;

const ORDER = `stateDiagram-v2
  %% groundcheck: before pay -> Shipped; always tries <= 2
  [*] --> Cart
  Cart --> Paying : check_out
  Paying --> Paying : decline [tries < 2] / tries++
  Paying --> Review : pay [amount is high]
  Paying --> Packing : pay [else]
  Review --> Packing
  Packing --> Shipped : ship
  Shipped --> [*]`;
const LIFE = ['check_out', 'decline', 'decline', 'pay', 'ship'];

/** No configuration comes twice, so no step is ever known already. */
const METER = `stateDiagram-v2
  %% groundcheck: var total 0..${EVENTS} = 0; always total >= 0
  [*] --> On
  On --> On : tick / total++`;

type Entry = [instance: number, event: string];

/** So many orders are under way at a time, and take turns. */
function orders(live: number): (index: number) => Entry {
  return (index) => {
    const turn = Math.floor(index / live);
    return [Math.floor(turn / LIFE.length) * live + (index % live), LIFE[turn % LIFE.length] ?? ''];
  };
}

const CASES: Record<string, [model: string, entry: (index: number) => Entry]> = {
  '100 live instances': [ORDER, orders(100)],
  '200,000 live instances': [ORDER, orders(200_000)],
  'a counter that never repeats': [METER, () => [1, 'tick']],
};

const TIME = '2026-03-02T09:00:01.000Z';
const FORMATS: Record<string, [header: string, line: (entry: Entry) => string]> = {
  'JSON lines': ['', ([id, event]) => `{"time":"${TIME}","level":30,"id":"order-${id}","event":"${event}"}\n`],
  CSV: ['time,level,id,event\n', ([id, event]) => `${TIME},30,order-${id},${event}\n`],
};

function* inPieces(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) yield bytes.subarray(start, start + PIECE_BYTES);
}

for (const [name, [model, entry]] of Object.entries(CASES)) {
  for (const [format, [header, line]] of Object.entries(FORMATS)) {
    const bytes = Buffer.from(header + Array.from({ length: EVENTS }, (_, index) => line(entry(index))).join(''));
    const once = async (): Promise<void> => {
      const { verdict, details } = await replayLog(model, inPieces(bytes));
      if (verdict !== 'pass' || details.events !== EVENTS) stop('The result is wrong.');
    };
    const time = await timed(5, once, (seconds) => `${seconds.toFixed(2)} s`);
    console.log(`${format}, ${name}, ${(bytes.length / 1e6).toFixed(0)} MB: ${time}`);
  }
}
