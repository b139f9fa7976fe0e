// Envelopes verified each second, one after another, through the package in Node.

import { readFileSync } from 'node:fs';
import { sealEnvelope, verifyEnvelope } from 'groundcheck';
import { at, stop } from '../scripts/lib/shell.ts';
import { timed } from './timing.ts';

const ENVELOPES = 2000;

const example = (path: string): string => readFileSync(at('examples/envelope', path), 'utf8');
const contracts: string[] = [example('contracts/scout-to-builder.yaml')];

// The payloads among ECL's own fixtures have 0.3 to 1.1 kB.
for (const [kilobytes, hmacKey] of [
  [1, ''],
  [1, 'a key that is at least 32 bytes long'],
  [10, ''],
] as const) {
  const report = example('findings.md').repeat(6 * kilobytes);
  const handOffs: { payload: string; sidecar: string }[] = [];
  while (handOffs.length < ENVELOPES) {
    const payload = `${report}\nHand-off ${handOffs.length}\n`;
    const { details } = await sealEnvelope(payload, { file: 'findings.md', from: 'scout', to: 'builder', hmacKey });
    handOffs.push({ payload, sidecar: JSON.stringify(details.envelope, null, 2) });
  }
  const verifyAll = async (): Promise<void> => {
    for (const { payload, sidecar } of handOffs) {
      const { verdict } = await verifyEnvelope(sidecar, { payload, contracts, hmacKey });
      if (verdict !== 'pass') stop(`An envelope is \`${verdict}\`.`);
    }
  };
  const rate = await timed(15, verifyAll, (seconds) => Math.round(ENVELOPES / seconds).toLocaleString('en'));
  console.log(
    `Envelopes with ${hmacKey ? 'an HMAC' : 'a SHA-256'} and ${kilobytes} kB of payload, each second: ${rate}`,
  );
}
