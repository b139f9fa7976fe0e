import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { counters } from '../../benches/models.ts';
import { command, ENDLESS } from './support/command.ts';
import { jco, underJco, underWasmtime } from './support/component.ts';

const broken = readFileSync('examples/fsm/upload-broken.json', 'utf8');

test('it has one export and no import', () => {
  const world = /world root \{([^}]*)\}/.exec(jco('wit'))[1];
  assert.equal(world.trim(), 'export groundcheck:core/checks@0.1.0;');
});

test('fuel stops a long search, and is enough for a small one', () => {
  const fuel = 50_000_000;
  const [stopped, small] = underWasmtime([
    { text: ENDLESS, fuel },
    { text: broken, fuel },
  ]);
  assert.match(stopped.trap, /all fuel consumed/);
  assert.equal(small.verdict, 'fail');
});

test('a memory limit gives an inconclusive report, and the same instance goes on', () => {
  const withLeak = {
    ...counters(7).model,
    resourcePairs: [{ resource: 'r', acquireEvent: 'tick0', releaseEvent: 'tick1' }],
  };
  const texts = [ENDLESS, JSON.stringify(withLeak), broken];
  const limits = [4, 7, 16, 23].map((mebibytes) => mebibytes << 20);
  const reports = underWasmtime(limits.flatMap((memory) => texts.map((text) => ({ text, memory }))));
  for (const [index, report] of reports.entries()) {
    const isSmall = texts[index % texts.length] === broken;
    assert.equal(report.verdict, isSmall ? 'fail' : 'inconclusive', JSON.stringify(report));
    assert.equal(
      report.findings.some(({ evidence }) => evidence.limit === 'hostMemory'),
      !isSmall,
    );
  }
});

test('it formats a report as the command does, and explains a code', async () => {
  const checks = await underJco();
  const report = checks.checkModel({ tag: 'text', val: broken }, { file: '<stdin>' });
  for (const format of ['json', 'sarif', 'logicprobe']) {
    assert.equal(
      `${checks.formatReport(report, format)}\n`,
      command(['fsm', 'check', '-', '--format', format], broken).stdout,
    );
  }
  assert.throws(() => checks.formatReport({ ...report, details: '?' }, 'json'), /not a groundcheck report/);
  assert.equal(checks.explain('S3_CLOSED_SCC').severity, 'error');
  assert.deepEqual(JSON.parse(checks.outline(report)).findings, [0]);
  assert.equal(checks.detect({ tag: 'text', val: broken }), 'fsm');
  assert.equal(checks.explain('NOPE'), undefined);
});
