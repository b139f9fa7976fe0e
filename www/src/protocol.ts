// What the page and its worker say to each other. Only the newest request counts.

import type { CheckReport, GateReport, Message, ModelDetails, Outline, Progress } from 'groundcheck';
import type { Folder, Kind, PrivateState, SavedState } from './saved-state.ts';
import type { AnyModel } from './views/model.ts';

export interface Request extends Omit<PrivateState, 'folder'> {
  id: number;
  work: SavedState;
  /** Sent only when it has changed. `null` for none. */
  folder?: Folder | null;
  maxStates?: number;
}

export type PageReport = CheckReport | GateReport;

export interface Machine {
  line: number;
  details: ModelDetails;
  /** Missing if it cannot be read. */
  model?: AnyModel;
  earlier?: AnyModel;
}

export interface Result {
  /** The text that was checked, and what locations call it. */
  text: string;
  file: string;
  detected: Kind | 'unknown';
  report: PageReport;
  outline: Outline;
  markdown: string;
  machines: Machine[];
  messages: Message[];
}

export type Reply = { id: number } & ({ progress: Progress } | { result: Result } | { error: string });
