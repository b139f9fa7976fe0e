// The inputs that every host must answer alike.

import { readdirSync, readFileSync } from 'node:fs';
import { chain, philosophers, relay } from '../../../benches/models.ts';
import { at } from '../../../scripts/lib/shell.ts';
import { codes, ENDLESS } from './command.ts';

const read = (...path) => readFileSync(at(...path), 'utf8');
const text = (name, content, options = {}) => ({ name, text: content, bytes: [...Buffer.from(content)], options });
const model = (name, value, options) => text(name, JSON.stringify(value, null, 1), options);
const broken = read('examples/fsm/upload-broken.json');

export const INPUTS = [
  ...readdirSync(at('examples/fsm')).map((name) => text(name, read('examples/fsm', name))),
  ...readdirSync(at('examples/protocols')).map((name) => text(name, read('examples/protocols', name))),
  ...JSON.parse(read('tests/data/fsm-cases.json')).map((known) => model(known.name, known.model)),
  ...codes()
    .filter(({ code }) => /^(.\d|MODEL_)/.test(code))
    .map(({ code, example }) => text(code, example)),
  model('one word, hashed', philosophers(9).model),
  model('two words, cut short', philosophers(30).model, { maxStates: 20_000 }),
  model('a bitmap', relay(5).model),
  model('more findings than are listed', chain(40).model),
  text('a memory budget', ENDLESS, { maxMemory: 200_000 }),
  text('chosen checks', broken, { only: ['S2', 'A3', 'A4'], skip: ['S2'], maxPermutationEvents: 3 }),
  text('a bad option', broken, { only: ['S22'] }),
  text('awkward names', broken.replaceAll('SENDING', '送信 😀<b>').replaceAll('tries', '__proto__')),
  text('the widest integers', broken.replace('"init": 0, "min": 0', '"init": -9007199254740991'), { maxStates: 50 }),
  text('in Markdown', `# Plan\n\n\`\`\`json\n${broken}\`\`\`\n`),
  text('not JSON', '{ "é😀": nope }'),
  { name: 'UTF-16', bytes: [...Buffer.from(`\ufeff${broken}`, 'utf16le')], options: {} },
  { name: 'not text', bytes: [0x7b, 0xff, 0xfe], options: {} },
];
