// The entries of Claude Code's and Codex's logs, as far as the benchmark reads them. It shares no code with the
// checker's reader, so that a fault in that reader cannot hide itself.

export type Host = 'Claude Code' | 'Codex';

export interface Block {
  type: string;
  text?: string;
  /** The id of a `tool_use`. */
  id?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: Content;
  is_error?: boolean;
}

export type Content = string | Block[];

export interface Payload {
  type?: string;
  role?: string;
  phase?: string;
  content?: Content;
  /** The text of an `agent_message` event. */
  message?: string;
  call_id?: string;
  arguments?: string;
  input?: string;
  output?: Content;
  aggregated_output?: string;
  formatted_output?: string;
  stdout?: string;
  stderr?: string;
  exit_code?: number;
  status?: string;
}

/** One line of a log. Codex has `payload`, and Claude Code the other fields. */
export interface Entry {
  type?: string;
  payload?: Payload;
  uuid?: string;
  parentUuid?: string | null;
  isSidechain?: boolean;
  message?: { content?: Content; model?: string; stop_reason?: string | null };
  toolUseResult?: unknown;
  parentToolUseID?: string;
  attachment?: { toolUseID?: string };
}

/** A blank or damaged line gives an empty entry, so that entries keep their line numbers. */
export function parseEntry(line: string): Entry {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}

export function blocksOf(content: Content | undefined): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

export function textOf(content: Content | undefined): string {
  return blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join('\n');
}

export function hasBlock(entry: Entry, type: string): boolean {
  return blocksOf(entry.message?.content).some((block) => block.type === type);
}

export interface Call {
  id: string;
  /** The arguments as text, with the command somewhere in them. */
  input: string;
}

/** The tool call that is made on this line of the log. */
export function callAt(entries: Entry[], line: number): Call {
  const { payload, message } = entries[line - 1] ?? {};
  if (payload?.call_id) return { id: payload.call_id, input: payload.arguments ?? payload.input ?? '' };
  const [call, ...others] = blocksOf(message?.content).filter((block) => block.type === 'tool_use');
  if (!call?.id || others.length > 0) throw new Error(`line ${line} does not have exactly one tool call`);
  return { id: call.id, input: JSON.stringify(call.input) };
}

/** Whether the entry is a report of progress or of a hook that Claude Code wrote about the call. */
export function isNoteOn(entry: Entry, callId: string): boolean {
  return entry.parentToolUseID === callId || entry.attachment?.toolUseID === callId;
}

/** Drops entries, and links each child of a dropped entry to that entry's parent. */
export function withoutEntries(entries: Entry[], isDropped: (entry: Entry) => boolean): Entry[] {
  const parentOfDropped = new Map<string, string | null>();
  const kept: Entry[] = [];
  for (const entry of entries) {
    if (entry.parentUuid && parentOfDropped.has(entry.parentUuid)) {
      entry.parentUuid = parentOfDropped.get(entry.parentUuid);
    }
    if (!isDropped(entry)) kept.push(entry);
    else if (entry.uuid) parentOfDropped.set(entry.uuid, entry.parentUuid ?? null);
  }
  return kept;
}
