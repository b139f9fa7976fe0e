import type { ConvertDetails, ConvertOptions, Format, ModelDetails, ModelOptions, Report } from '../generated/types.js';
import { type Check, call } from './call.js';
import type { Input } from './input.js';
import type { Control } from './slices.js';

/** The report on a state machine. */
export interface ModelReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'fsm';
  details: ModelDetails;
}

export interface CheckModelOptions extends ModelOptions, Control {
  /** What locations call the input. Default: `<input>`. */
  file?: string;
  /** The model before a refactoring, to compare with. */
  before?: Input;
  /** What locations call that. Default: `<before>`. */
  beforeFile?: string;
  /** Further version 1 models, to check together with the input as one system. */
  compose?: readonly Input[];
  /** What locations call those. Each machine is named after its file. Default: `<input2>`, `<input3>` and so on. */
  composeFiles?: readonly string[];
}

/** The report on a conversion. The result is `details.text`. */
export interface ConvertReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'convert';
  details: ConvertDetails;
}

export interface ConvertModelOptions extends ConvertOptions {
  /** What locations call the input. Default: `<input>`. */
  file?: string;
}

/**
 * Checks a state machine or a system of them: a JSON model, a table, an arrow list, a diagram, an XState machine,
 * or Markdown that has some. Bad input and bad options give a report with the verdict `invalid`.
 * It rejects only if `signal` aborts, `onProgress` throws, or the WebAssembly cannot be loaded or traps.
 */
export const checkModel: Check<Input, CheckModelOptions, ModelReport, 'logicprobe'> = (
  input: Input,
  options?: CheckModelOptions & { format?: Format },
) => {
  const { signal, onProgress, file, format, before, beforeFile, compose, composeFiles, ...settings } = options ?? {};
  return call('fsm', { file, format, signal, onProgress }, (inputs) => ({
    verb: 'checkModel',
    input: inputs.document(input, file),
    before: inputs.optionalDocument(before, beforeFile),
    compose: inputs.optionalDocuments(compose, composeFiles),
    options: settings,
  }));
};

/** Writes a state machine in another notation, to see what was understood or to take it to SPIN or TLC. */
export function convertModel(input: Input, options: ConvertModelOptions): Promise<ConvertReport> {
  const { file, ...settings } = options ?? {};
  return call('convert', { file }, (inputs) => ({
    verb: 'convertModel',
    input: inputs.document(input, file),
    options: settings,
  }));
}
