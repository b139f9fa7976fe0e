// A reproduction's attempts, and what they say of how often it fails.

import type { ReproductionDetails } from 'groundcheck';
import { badge, type Child, element, firstOf, shape, sideBySide, type Tone } from '../dom.ts';

export function reproductionView(details: ReproductionDetails): Child[] {
  const { attempts, declared, determinism, runs, failures, failureRate, ci95 } = details;
  const attemptView = (result: string, index: number): HTMLElement => {
    const tone: Tone = result === 'PASS' ? 'pass' : result === 'FAIL_MATCH' ? 'error' : 'warning';
    return element(
      'li',
      '',
      element('span', 'hint', `Run ${index + 1}`),
      badge(tone, result.replace('_', ' ').toLowerCase()),
    );
  };
  const [items, more] = firstOf(attempts, attemptView);
  return [
    sideBySide(
      ['Declared', element('p', 'large', declared ?? 'nothing')],
      [
        'The attempts give',
        element(
          'p',
          'large',
          determinism ?? 'no verdict',
          ' ',
          declared === determinism ? badge('pass', 'agrees') : badge('error', 'differs'),
        ),
      ],
    ),
    items.length > 0 && element('ol', 'attempts', ...items),
    more,
    ci95 && failureRate != null
      ? intervalView(ci95, failureRate, `${failures} of the ${runs} runs after the first two failed`)
      : undefined,
  ];
}

function intervalView([low = 0, high = 1]: number[], rate: number, counts: string): HTMLElement {
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  const words = `${counts}. With 95% confidence, it fails in ${percent(low)} to ${percent(high)} of runs.`;
  const tick = (share: number): SVGElement => shape('text', { x: percent(share), y: 58 }, percent(share));
  const plot = shape(
    'svg',
    { class: 'interval', role: 'img', 'aria-label': words },
    shape('rect', { class: 'track', y: 26, width: '100%', height: 10, rx: 5 }),
    shape('rect', { class: 'range', x: percent(low), y: 26, width: percent(high - low), height: 10, rx: 5 }),
    shape('circle', { cx: percent(rate), cy: 31, r: 8 }),
    shape('text', { class: 'rate', x: percent(rate), y: 14 }, percent(rate)),
    ...[0, 0.25, 0.5, 0.75, 1].map(tick),
  );
  return element('div', 'plot', element('p', 'side', 'How often it fails'), plot, element('p', 'hint', words));
}
