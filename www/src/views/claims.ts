// A document, with each claim marked.

import type { Claim, ClaimsDetails } from 'groundcheck';
import { badge, button, type Child, counted, element, MARKS, prose, type Tone, table } from '../dom.ts';
import type { Actions } from '../report-view.ts';
import { marked, offsetsIn } from './marked.ts';

const TONES: Record<Claim['status'], Tone> = { confirmed: 'pass', refuted: 'error', unchecked: 'open' };
/** Of a longer document, only the start is shown. */
const MAX_CHARS = 200_000;

export function claimsView(details: ClaimsDetails, text: string, { goTo, checkAs }: Actions): Child[] {
  const { claims, plan } = details;
  const offsets = offsetsIn(text);
  const view =
    ({ status, reason, location }: Claim) =>
    (words: string): HTMLElement => {
      const sign = Object.assign(element('span', 'sign', MARKS[TONES[status]]), { role: 'img', ariaLabel: status });
      const mark = Object.assign(element('mark', TONES[status], words, sign), {
        title: reason?.replaceAll('`', '') ?? status,
      });
      mark.addEventListener('click', () => goTo(location));
      return mark;
    };
  const passages = claims
    .map((claim) => ({ ...offsets(claim.location), view: view(claim) }))
    .filter(({ end }) => end <= MAX_CHARS);
  const unchecked = claims.filter(({ status }) => status === 'unchecked');
  const counts = (Object.keys(TONES) as Claim['status'][]).map((status) =>
    badge(TONES[status], `${details[status]} ${status}`),
  );
  const document = element(
    'pre',
    'document scrolls',
    ...marked(text.slice(0, MAX_CHARS), passages),
    text.length > MAX_CHARS && '\n…',
  );
  return [
    element(
      'p',
      'row',
      ...counts,
      element('span', 'spacer'),
      plan.stateMachines > 0 && button(`Draw its ${counted(plan.stateMachines, 'machine')}`, () => checkAs('fsm')),
    ),
    Object.assign(document, { tabIndex: 0 }),
    unchecked.length > 0 &&
      table('Not checked', ['Line', 'Claim', 'Why'], unchecked, ({ line, text, reason = '' }) => [
        String(line),
        text.replaceAll('`', ''),
        element('span', '', ...prose(reason ?? '')),
      ]),
    element(
      'p',
      'hint',
      `Depth of review: ${plan.depth.toLowerCase()}`,
      ...prose(plan.reasons.length > 0 ? `, since ${plan.reasons.join('; ')}.` : '.'),
    ),
  ];
}
