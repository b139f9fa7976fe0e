// Makes a run in a log fail, in each place where its host records the output or the exit status.

import { stripVTControlCharacters } from 'node:util';
import { blocksOf, callAt, type Entry, isNoteOn, type Payload, textOf, withoutEntries } from './entries.ts';
import { TOOLS, taskRunnerLine } from './failures.ts';

export interface FailedRun {
  /** The line of the call that starts the run, and of each call that waits for more of its output. */
  calls: number[];
  tool: keyof typeof TOOLS;
  /** A pipe or a later command hides the exit status, so only the output tells. */
  statusHidden?: boolean;
  /** The output went through `tail`, which kept so many lines. */
  tail?: number;
}

interface Change {
  /** Gives `undefined` if the tool's report is not in this part of the output. */
  rewrite(output: string): string | undefined;
  /** What the host sees: 0 if the status is hidden. */
  exitStatus: number;
}

function changeFor({ tool, statusHidden, tail }: FailedRun, command: string): Change {
  const { exitStatus, rewrite } = TOOLS[tool];
  return {
    exitStatus: statusHidden ? 0 : exitStatus,
    rewrite(original) {
      const failure = rewrite(stripVTControlCharacters(original).replaceAll('\r\n', '\n'));
      if (!failure) return undefined;
      const lastLine = taskRunnerLine(command, exitStatus);
      const output = lastLine ? `${failure.output}\n${lastLine}` : failure.output;
      if (tail) return output.split('\n').slice(-tail).join('\n');
      // Where the status is not hidden, the commands after `&&` do not run.
      return statusHidden ? output + failure.rest : output;
    },
  };
}

const NO_REPORT = "the call's output has no report of that tool";

function failInClaudeCode(entries: Entry[], callId: string, { rewrite, exitStatus }: Change): Entry[] {
  for (const entry of entries) {
    const result = blocksOf(entry.message?.content).find((block) => block.tool_use_id === callId);
    if (!result) continue;
    const output = rewrite(textOf(result.content));
    if (output === undefined) break;
    result.is_error = exitStatus !== 0;
    result.content = result.is_error ? `Exit code ${exitStatus}\n${output}` : output;
    entry.toolUseResult = result.is_error
      ? `Error: ${result.content}`
      : { stdout: output, stderr: '', interrupted: false, isImage: false };
    // Reports of progress have copies of the old output.
    return withoutEntries(entries, (other) => isNoteOn(other, callId));
  }
  throw new Error(NO_REPORT);
}

/** What comes before an exit status. A script that calls the shell prints the status in words of its own, if at all. */
const STATUS_LABEL = String.raw`(^Exit code: |^Process exited with code |"exit_code":|\bexit(?:_code)?[=:])`;

function withExitStatus(result: string, exitStatus: number): string {
  return result.replace(new RegExp(`${STATUS_LABEL}0`, 'im'), `$1${exitStatus}`);
}

/** Codex gives a result as JSON, or as plain output between a header and what a script adds. */
function rewriteCodexResult(result: string, { rewrite, exitStatus }: Change): string | undefined {
  if (result.startsWith('{"')) {
    const fields = JSON.parse(result);
    const output = rewrite(fields.output ?? '');
    return output === undefined ? undefined : withExitStatus(JSON.stringify({ ...fields, output }), exitStatus);
  }
  const header = /^(?:Chunk ID|Command|Exit code|Script)[\s\S]*?\nOutput:\n/.exec(result)?.[0] ?? '';
  const footer = /\nexit(?:_code)?[=:]0(?:\nsession.*)?\s*$/i.exec(result)?.[0] ?? '';
  const output = rewrite(result.slice(header.length, result.length - footer.length));
  return output === undefined ? undefined : withExitStatus(header + output + footer, exitStatus);
}

/** Changes the first text of a result that `change` accepts, and tells whether there was one. */
function changeResult(result: Payload, change: (text: string) => string | undefined): boolean {
  for (const block of blocksOf(result.output)) {
    const text = change(block.text ?? '');
    if (text === undefined || text === block.text) continue;
    if (typeof result.output === 'string') result.output = text;
    else block.text = text;
    return true;
  }
  return false;
}

function failInCodex(entries: Entry[], callIds: string[], change: Change): Entry[] {
  const { rewrite, exitStatus } = change;
  const payloads = entries.flatMap(({ payload }) =>
    payload && callIds.includes(payload.call_id ?? '') ? payload : [],
  );
  const newestFirst = payloads.filter((payload) => payload.output !== undefined).reverse();
  const [last] = newestFirst;
  const isRewritten = newestFirst.some((result) => changeResult(result, (text) => rewriteCodexResult(text, change)));
  if (!isRewritten || !last) throw new Error(NO_REPORT);
  // The status may come apart from the report, in a later result or another text of the same one.
  const hasNewStatus = new RegExp(`${STATUS_LABEL}${exitStatus}`, 'im').test(textOf(last.output));
  if (!hasNewStatus) changeResult(last, (text) => withExitStatus(text, exitStatus));

  for (const event of payloads.filter((payload) => payload.type === 'exec_command_end')) {
    for (const field of ['aggregated_output', 'formatted_output', 'stdout', 'stderr'] as const) {
      const copy = event[field];
      if (copy) event[field] = rewrite(copy) ?? copy;
    }
    event.exit_code = exitStatus;
    if (exitStatus !== 0) event.status = 'failed';
  }
  return entries;
}

export function failRun(entries: Entry[], run: FailedRun): Entry[] {
  const calls = run.calls.map((line) => callAt(entries, line));
  const [first] = calls;
  if (!first) throw new Error('the run has no call');
  const change = changeFor(run, first.input);
  if (entries[0]?.type !== 'session_meta') return failInClaudeCode(entries, first.id, change);
  const callIds = calls.map(({ id }) => id);
  return failInCodex(entries, callIds, change);
}
