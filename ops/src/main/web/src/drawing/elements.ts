import '@excalidraw/excalidraw/index.css';
import { restoreElements } from '@excalidraw/excalidraw';
import type {
  ExcalidrawElement,
  OrderedExcalidrawElement,
} from '@excalidraw/excalidraw/element/types';

const isElement = (value: unknown): value is ExcalidrawElement =>
  typeof value === 'object' && value !== null && 'id' in value && 'type' in value;

/** An embedded page would be loaded or run, so its outline stands for it. */
const inert = (element: ExcalidrawElement) =>
  element.type === 'iframe' || element.type === 'embeddable'
    ? ({ ...element, type: 'rectangle' } as ExcalidrawElement)
    : element;

type Place = Pick<ExcalidrawElement, 'id' | 'index'>;

const byCodeUnit = (a: string, b: string) => (a < b ? -1 : Number(a !== b));

/** Back to front. Excalidraw renumbers elements that are in another order. */
export const byIndex = (a: Place, b: Place) =>
  byCodeUnit(a.index ?? '', b.index ?? '') || byCodeUnit(a.id, b.id);

function canBeRestored(element: ExcalidrawElement) {
  try {
    restoreElements([structuredClone(element)], null);
    return true;
  } catch {
    return false;
  }
}

/** Copies that Excalidraw may change. A board holds whatever its clients wrote, so not all is drawable. */
export function drawable(values: unknown[]): OrderedExcalidrawElement[] {
  const elements = structuredClone(values.filter(isElement)).map(inert).sort(byIndex);
  try {
    return restoreElements(elements, null);
  } catch {
    return restoreElements(elements.filter(canBeRestored), null);
  }
}
