// Every command that a skill shows, run as it is written.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { nativeCommand } from '../../scripts/lib/paths.ts';
import { prependPath } from '../../scripts/lib/shell.ts';
import { example, HAND_OFF, REFUNDS } from './support/calls.ts';
import { folderWith } from './support/folder.ts';

const lcov = (hits) => `SF:src/refund.py\nDA:3,${hits}\nend_of_record\n`;
const FILES = {
  ...HAND_OFF,
  ...REFUNDS,
  'plan.md': 'Change `refund()` in `src/refund.py`.',
  'src/cart.ts': '\n'.repeat(50),
  'machine.md': example('fsm/dialer.md'),
  'old-machine.md': example('fsm/dialer.md'),
  'flow.mmd': example('trace/refund.mmd'),
  'failed.lcov': lcov(1),
  'passed.lcov': lcov(0),
  'failing-test.js': 'throw new Error("boom");',
  'session.jsonl': example('record/session.jsonl'),
  'record.json': example('record/record.json'),
};

prependPath(dirname(nativeCommand));
for (const name of readdirSync('skills')) {
  test(name, () => {
    const [text, cwd] = [readFileSync(`skills/${name}/SKILL.md`, 'utf8'), folderWith(FILES)];
    assert.match(text, new RegExp(`^---\nname: ${name}\ndescription: .+\n---`));
    const lines = [...text.matchAll(/```sh\n([^`]*)```/g)].flatMap(([, block]) => block.trim().split('\n'));
    assert.ok(lines.length >= 3);
    for (const line of lines) {
      const { status, stdout, stderr } = spawnSync('sh', ['-c', line], { cwd, encoding: 'utf8' });
      // The skill's trace has only been begun.
      assert.equal(status, line.includes('trace audit') ? 3 : 0, `${line}\n${stdout}${stderr}`);
    }
  });
}
