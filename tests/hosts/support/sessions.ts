// Session logs as Claude Code and Codex write them, from a list of steps.

export type Step =
  | { asked: string }
  | { said: string }
  | { edited: string }
  | { read: string; text: string }
  /** Without `printed`, the log has no result for it yet. */
  | { ran: string; printed?: string; status?: number };

export interface LogOptions {
  /** The folder that the session ran in. */
  cwd?: string;
  isSubagent?: boolean;
}

export const PASSED: Step = {
  ran: 'npx vitest run',
  printed: ' Test Files  4 passed (4)\n      Tests  31 passed (31)',
};
export const FAILED: Step = {
  ran: 'npx vitest run',
  printed: ' Test Files  1 failed | 3 passed (4)\n      Tests  2 failed | 29 passed (31)',
  status: 1,
};

/** A prompt and an edit, with which most sessions here begin. */
export const WORK: Step[] = [{ asked: 'Make the pool larger.' }, { edited: 'src/pool.ts' }];

const DEFAULT_FOLDER = '/home/me/app';
const jsonLines = (entries: object[]): string => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

function claudeLog(steps: Step[], { cwd = DEFAULT_FOLDER, isSubagent = false }: LogOptions = {}): string {
  const entries: object[] = [];
  const add = (role: string, content: unknown): void => {
    const number = entries.length + 1;
    const place = { uuid: `u${number}`, parentUuid: number === 1 ? null : `u${number - 1}`, isSidechain: isSubagent };
    entries.push({ type: role, sessionId: 's', cwd, ...place, message: { id: `m${number}`, role, content } });
  };
  const call = (name: string, input: object, result?: string, isError = false): void => {
    const id = `toolu_${entries.length}`;
    add('assistant', [{ type: 'tool_use', id, name, input }]);
    if (result !== undefined)
      add('user', [{ type: 'tool_result', tool_use_id: id, content: result, is_error: isError }]);
  };
  for (const step of steps) {
    if ('asked' in step) {
      add('user', step.asked);
    } else if ('said' in step) {
      add('assistant', [{ type: 'text', text: step.said }]);
    } else if ('edited' in step) {
      const input = { file_path: `${cwd}/${step.edited}`, old_string: 'size = 3', new_string: 'size = 4' };
      call('Edit', input, 'The file has been updated.');
    } else if ('read' in step) {
      const numbered = step.text.split('\n').map((line, index) => `${index + 1}\t${line}`);
      call('Read', { file_path: `${cwd}/${step.read}` }, numbered.join('\n'));
    } else if (step.status) {
      call('Bash', { command: step.ran }, `Exit code ${step.status}\n${step.printed}`, true);
    } else {
      call('Bash', { command: step.ran }, step.printed);
    }
  }
  return jsonLines(entries);
}

function codexLog(steps: Step[], { cwd = DEFAULT_FOLDER, isSubagent = false }: LogOptions = {}): string {
  const source = isSubagent ? { subagent: { thread_spawn: { parent_thread_id: 'p', depth: 1 } } } : 'cli';
  const entries: object[] = [{ type: 'session_meta', payload: { id: 's', cwd, source } }];
  const add = (type: string, payload: object): void => void entries.push({ type, payload });
  const shell = (cmd: string, printed?: string, status = 0): void => {
    const call_id = `call_${entries.length}`;
    add('response_item', { type: 'function_call', name: 'exec_command', call_id, arguments: JSON.stringify({ cmd }) });
    const output = `Wall time: 0.1 seconds\nProcess exited with code ${status}\nOutput:\n${printed}`;
    if (printed !== undefined) add('response_item', { type: 'function_call_output', call_id, output });
  };
  for (const step of steps) {
    if ('asked' in step) {
      add('response_item', { type: 'message', role: 'user', content: [{ type: 'input_text', text: step.asked }] });
      add('event_msg', { type: 'user_message', message: step.asked });
    } else if ('said' in step) {
      add('event_msg', { type: 'agent_message', message: step.said });
      add('response_item', { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: step.said }] });
    } else if ('edited' in step) {
      const call_id = `call_${entries.length}`;
      const input = `*** Begin Patch\n*** Update File: ${step.edited}\n@@\n-size = 3\n+size = 4\n*** End Patch`;
      const output = `Success. Updated the following files:\nM ${step.edited}\n`;
      add('response_item', { type: 'custom_tool_call', name: 'apply_patch', call_id, input });
      add('response_item', {
        type: 'custom_tool_call_output',
        call_id,
        output: JSON.stringify({ output, metadata: { exit_code: 0 } }),
      });
    } else if ('read' in step) {
      shell(`cat ${step.read}`, step.text);
    } else {
      shell(step.ran, step.printed, step.status);
    }
  }
  return jsonLines(entries);
}

/** What writes the log of each agent host. */
export const LOG_WRITERS = { 'Claude Code': claudeLog, Codex: codexLog };

/** The number of the first line that has some text. */
export function lineWith(log: string, text: string): number {
  return log.split('\n').findIndex((line) => line.includes(text)) + 1;
}
