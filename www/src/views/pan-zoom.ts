// A frame for a drawing, which can be moved and magnified by pointer, by buttons and by keys.

import { button, element, shape } from '../dom.ts';

const STEP = 1.3;
const KEY_MOVES: Record<string, [number, number]> = {
  ArrowLeft: [40, 0],
  ArrowRight: [-40, 0],
  ArrowUp: [0, 40],
  ArrowDown: [0, -40],
};

export function panAndZoom(
  { width, height }: { width: number; height: number },
  name: string,
): { view: HTMLElement; drawing: SVGElement } {
  const drawing = shape('g', {});
  const svg = shape(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, role: 'img', tabindex: 0, 'aria-label': `${name}. Arrow keys move it.` },
    drawing,
  );
  // A small machine is not blown up to fill the frame.
  svg.style.maxHeight = `${Math.max(height * 1.1, 150)}px`;
  let matrix = new DOMMatrix();
  const apply = (next: DOMMatrix): void => {
    matrix = next;
    drawing.setAttribute('transform', matrix.toString());
    // On a phone, a drawing that fits leaves the page free to scroll.
    svg.classList.toggle('moved', !matrix.isIdentity);
  };
  const move = (x: number, y: number): void => {
    const scale = svg.getScreenCTM()?.a ?? 1;
    apply(new DOMMatrix().translate(x / scale, y / scale).multiply(matrix));
  };
  const zoom = (factor: number, { x, y } = { x: width / 2, y: height / 2 }): void => {
    const allowed = Math.min(Math.max(matrix.a * factor, 0.5), 20) / matrix.a;
    apply(new DOMMatrix().scale(allowed, allowed, 1, x, y).multiply(matrix));
  };
  let held: PointerEvent | undefined;
  svg.addEventListener('pointerdown', (event) => {
    held = event;
    svg.setPointerCapture(event.pointerId);
  });
  svg.addEventListener('pointermove', (event) => {
    if (held?.pointerId !== event.pointerId || !svg.hasPointerCapture(event.pointerId)) return;
    if (event.pointerType !== 'touch' || !matrix.isIdentity)
      move(event.clientX - held.clientX, event.clientY - held.clientY);
    held = event;
  });
  // A pinch on a touchpad comes as a wheel with Control. The wheel alone scrolls the page.
  svg.addEventListener(
    'wheel',
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoom(
        Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 120),
        new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse()),
      );
    },
    { passive: false },
  );
  svg.addEventListener('keydown', (event) => {
    const by = KEY_MOVES[event.key];
    if (!by) return;
    event.preventDefault();
    move(...by);
  });
  const tools = [
    button('+', () => zoom(STEP), 'Zoom in'),
    button('−', () => zoom(1 / STEP), 'Zoom out'),
    button('Fit', () => apply(new DOMMatrix())),
  ];
  return { view: element('div', 'frame', svg, element('div', 'tools', ...tools)), drawing };
}
