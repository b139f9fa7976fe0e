// Verifies what is in the editor: an envelope, or a payload whose sidecars are among the files.

import { detect, type EnvelopeReport, findEnvelopes, type VerifyEnvelopeOptions, verifyEnvelope } from 'groundcheck';
import { bytesOf, textOf } from './dropped.ts';

/** Of several sidecars, the first that does not pass is reported. */
export async function verifyHandOff(
  text: string,
  options: VerifyEnvelopeOptions & { file: string },
  storedAt: (path: string) => string | File | undefined,
): Promise<EnvelopeReport> {
  const { file, files } = options;
  const stored = storedAt(file);
  if (!files || stored === undefined || (await detect(text, { file })) === 'envelope')
    return verifyEnvelope(text, options);
  // The editor changes line ends, so the stored bytes count for as long as the text has not been edited.
  const isEdited = text !== (typeof stored === 'string' ? stored : await textOf(stored));
  const forThisPayload = { ...options, forPayload: file, payload: isEdited ? text : undefined };
  let report: EnvelopeReport | undefined;
  for (const path of await findEnvelopes(file, { files })) {
    const sidecar = storedAt(path) ?? '';
    const content = typeof sidecar === 'string' ? sidecar : await bytesOf(sidecar);
    report = await verifyEnvelope(content ?? '', { ...forThisPayload, file: path });
    if (report.verdict !== 'pass') break;
  }
  return report ?? verifyEnvelope(text, options);
}
