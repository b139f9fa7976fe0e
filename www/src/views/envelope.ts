// An envelope's gates as a checklist, and its declared digest beside the computed one.

import type { Digest, EnvelopeDetails, Gate } from 'groundcheck';
import { badge, type Child, element, prose, sideBySide, type Tone } from '../dom.ts';

const TONES: Record<Gate['status'], Tone> = { ok: 'pass', warn: 'warning', fail: 'error', inconclusive: 'open' };

export function envelopeView({ gates, digest }: EnvelopeDetails): Child[] {
  const gateView = ({ id, level, name, status, reason }: Gate): HTMLElement =>
    element(
      'li',
      status === 'ok' ? '' : 'wide',
      element('span', '', element('strong', '', id), ` ${name.replaceAll('_', ' ')}`, status !== 'ok' && ` (${level})`),
      badge(TONES[status], status),
      reason ? element('p', 'hint', ...prose(reason)) : undefined,
    );
  // The gates that need attention come first.
  const ordered = [...gates.filter(({ status }) => status !== 'ok'), ...gates.filter(({ status }) => status === 'ok')];
  return [
    digest ? digestView(digest) : undefined,
    gates.length > 0 && element('ul', 'checks', ...ordered.map(gateView)),
  ];
}

function digestView({ method, declared, sha256, matches }: Digest): HTMLElement {
  const digits = (hex: string): HTMLElement => element('pre', 'digest', hex.replace(/.{8}(?!$)/g, '$& '));
  const computed =
    method === 'sha256'
      ? digits(sha256)
      : element('p', 'note', 'A computed HMAC is never shown, since it could be pasted into a forged envelope.');
  return element(
    'div',
    '',
    element(
      'p',
      'row',
      badge(
        matches ? 'pass' : 'error',
        matches ? 'The payload is the one that was sealed' : 'The payload is not verified',
      ),
    ),
    sideBySide([`Declared (${method})`, digits(declared)], ['Computed from the payload', computed]),
  );
}
