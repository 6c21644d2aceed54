import {
  CaptureUpdateAction,
  isInvisiblySmallElement,
  newElementWith,
} from '@excalidraw/excalidraw';
import type { ExcalidrawElement } from '@excalidraw/excalidraw/element/types';
import type { ExcalidrawImperativeAPI } from '@excalidraw/excalidraw/types';
import { byIndex, drawable } from '../drawing/elements';
import { closeTextEditor, idsInTextEditor, interruptsTyping } from './textEditor';

/** What the person did to one element. */
export type Edit =
  | { kind: 'changed'; id: string; element: ExcalidrawElement; isReordered: boolean }
  | { kind: 'removed'; id: string };

type Stamp = Pick<ExcalidrawElement, 'version' | 'versionNonce' | 'index'>;

const stampOf = ({ version, versionNonce, index }: Stamp): Stamp => ({
  version,
  versionNonce,
  index,
});

const isBlank = (element: ExcalidrawElement) =>
  isInvisiblySmallElement(element) ||
  (element.width === 0 && element.height === 0) ||
  (element.type === 'text' && !element.text);

/**
 * Excalidraw's elements, with the person's edits told apart from Excalidraw's repairs. It repairs
 * whatever it is given, for example by deleting an empty text or renumbering two shapes that have
 * one index, and raises their versions as an edit would.
 */
export class Scene {
  readonly #api: ExcalidrawImperativeAPI;
  /** Each element as it was after the last `takeEdits` or `show`. */
  #stamps = new Map<string, Stamp>();
  /** An element that changed on the board while the person was still drawing it. */
  #postponed?: string;
  #isClosingEditor = false;

  constructor(api: ExcalidrawImperativeAPI) {
    this.#api = api;
  }

  onChange(listener: () => void) {
    return this.#api.onChange(() => {
      if (!this.#isClosingEditor) listener();
    });
  }

  /** The person's edits since the last call. */
  takeEdits(): Edit[] {
    const elements = this.#api.getSceneElementsIncludingDeleted();
    const unfinished = this.#api.getAppState().editingTextElement?.id ?? this.#beingDrawn();
    const edits: Edit[] = [];
    for (const element of elements) {
      const { id, version, versionNonce, index } = element;
      const before = this.#stamps.get(id);
      if (before?.version === version && before.versionNonce === versionNonce) continue;
      this.#stamps.set(id, stampOf(element));
      if (!isBlank(element)) {
        edits.push({ kind: 'changed', id, element, isReordered: before?.index !== index });
      } else if (element.isDeleted || id !== unfinished) {
        edits.push({ kind: 'removed', id });
      }
    }
    // Excalidraw drops a cancelled shape from its list, and does not mark it as deleted.
    if (this.#stamps.size > elements.length) {
      const present = new Set(elements.map(({ id }) => id));
      for (const id of this.#stamps.keys()) {
        if (present.has(id)) continue;
        this.#stamps.delete(id);
        edits.push({ kind: 'removed', id });
      }
    }
    return edits;
  }

  /** Shows the `changed` elements as `board` has them. Edits that were not taken yet are forgotten. */
  show(changed: string[], board: ReadonlyMap<string, ExcalidrawElement>) {
    const ids = this.#withoutUnfinishedShape(changed);
    if (ids.size === 0) return;
    const read = (some: Iterable<string>) =>
      drawable([...some].map((id) => ({ ...board.get(id), id })));
    const incoming = new Map(read(ids).map((element) => [element.id, element]));

    const typedIn = idsInTextEditor(this.#api);
    const isInterrupted = this.#api
      .getSceneElementsIncludingDeleted()
      .filter(({ id }) => typedIn.includes(id) && ids.has(id))
      .some((element) => interruptsTyping(element, incoming.get(element.id)));
    if (isInterrupted) {
      // Closing submits the editor's text, which must not overwrite what has just arrived.
      this.#isClosingEditor = true;
      closeTextEditor(this.#api);
      this.#isClosingEditor = false;
      for (const id of typedIn) ids.add(id);
      for (const element of read(typedIn)) incoming.set(element.id, element);
    }

    const kept = this.#api
      .getSceneElementsIncludingDeleted()
      .filter(({ id }) => !incoming.has(id))
      .map((element) =>
        ids.has(element.id) ? newElementWith(element, { isDeleted: true }) : element,
      );
    // The scene's own indexes may be repaired ones, which differ from tab to tab.
    const placeOf = (element: ExcalidrawElement) => ({
      id: element.id,
      index: (board.get(element.id) ?? element).index,
    });
    const elements = [...kept, ...incoming.values()].sort((a, b) =>
      byIndex(placeOf(a), placeOf(b)),
    );
    this.#api.updateScene({ elements, captureUpdate: CaptureUpdateAction.NEVER });
    this.#stamps = new Map(elements.map((element) => [element.id, stampOf(element)]));
  }

  /** Excalidraw goes on changing the very object that is being drawn, so it is replaced only afterwards. */
  #withoutUnfinishedShape(changed: string[]) {
    const ids = new Set(this.#postponed ? [...changed, this.#postponed] : changed);
    const drawn = this.#beingDrawn();
    this.#postponed = drawn && ids.delete(drawn) ? drawn : undefined;
    return ids;
  }

  #beingDrawn() {
    const { editingTextElement, multiElement, newElement } = this.#api.getAppState();
    return editingTextElement ? undefined : (multiElement ?? newElement)?.id;
  }
}
