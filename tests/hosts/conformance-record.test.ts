// Session logs from the tests of agent-sessions and agentsview. What each should give is model-labelled.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readConversation } from 'groundcheck';
import { fixture, skip } from './support/conformance.ts';

// A letter for each message's role, and then how many edits there are and how many lines are skipped.
const EXPECTED = {
  'agent-sessions/claude/small': 'ao 0 0',
  'agent-sessions/claude/large': 'oaoaoaoa 0 0',
  'agent-sessions/claude/schema_drift': 'oa 0 0',
  'agent-sessions/codex/small': 'oaoo 1 0',
  'agent-sessions/codex/large': 'o 0 0',
  'agent-sessions/codex/schema_drift': 'oa 0 0',
  'agentsview/claude/queued_system_messages': 'o 0 0',
  'agentsview/claude/truncated': 'oa 0 1',
  'agentsview/claude/valid_session': 'oaoa 0 0',
  'agentsview/codex/blockquotes_session': 'oa 0 0',
  'agentsview/codex/standard_session': 'oa 0 0',
};

test('each log gives its messages', { skip }, async () => {
  for (const [name, expected] of Object.entries(EXPECTED)) {
    const { format, messages, edits, skippedLines } = (
      await readConversation(fixture('record/transcripts', `${name}.jsonl`))
    ).details;
    assert.equal(format, name.includes('codex') ? 'codex' : 'claude-code');
    assert.equal(`${messages.map(({ role }) => role[0]).join('')} ${edits.length} ${skippedLines}`, expected, name);
  }
});
