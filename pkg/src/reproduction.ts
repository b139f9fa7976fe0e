import type { Format, Report, ReproductionDetails, ReproductionOptions } from '../generated/types.js';
import { type Check, call } from './call.js';
import type { Input } from './input.js';

/** The report on a reproduction record. */
export interface ReproductionReport extends Omit<Report, 'kind' | 'details'> {
  kind: 'repro';
  details: ReproductionDetails;
}

export interface CheckReproductionOptions extends ReproductionOptions {
  /** What locations call the input. Default: `<input>`. */
  file?: string;
}

/** Checks that the verdict and the figures of a `reproduction.md` follow from its attempts. */
export const checkReproduction: Check<Input, CheckReproductionOptions, ReproductionReport> = (
  input: Input,
  options?: CheckReproductionOptions & { format?: Format },
) => {
  const { file, format, ...rest } = options ?? {};
  return call('repro', { file, format }, (inputs) => ({
    verb: 'checkReproduction',
    input: inputs.document(input, file),
    options: rest,
  }));
};
