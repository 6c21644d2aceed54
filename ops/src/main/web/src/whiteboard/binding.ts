import { newElementWith } from '@excalidraw/excalidraw';
import type { ExcalidrawElement } from '@excalidraw/excalidraw/element/types';
import type * as Y from 'yjs';
import type { Edit, Scene } from './scene';

/** In characters of JSON. Even at three bytes each, this is well under the server's 2 MiB for one update. */
const BATCH_SIZE = 250_000;

const sizeOf = (element: ExcalidrawElement) => JSON.stringify(element).length;

const versionOf = (element: ExcalidrawElement | undefined) => Number(element?.version) || 0;

/** Excalidraw's rule: the higher version wins, and then the lower nonce. */
const supersedes = (own: ExcalidrawElement, shared: ExcalidrawElement | undefined) =>
  !shared ||
  own.version > versionOf(shared) ||
  (own.version === shared.version && own.versionNonce < shared.versionNonce);

/** The element to write for an edit of `base`, or nothing if the board need not hear of it. */
function elementAfter(edit: Edit, base: ExcalidrawElement | undefined) {
  const version = versionOf(base) + 1;
  if (edit.kind === 'removed') {
    if (!base || base.isDeleted) return undefined;
    return { ...newElementWith(base, { isDeleted: true }), version };
  }
  const { element, isReordered } = edit;
  return {
    ...structuredClone(element),
    version: Math.max(element.version, version),
    index: base && !isReordered ? (base.index ?? null) : element.index,
  };
}

/** A huge element is deleted without its content, or undoing a paste that was too large would be too large too. */
function withoutDeletedBulk(element: ExcalidrawElement) {
  if (!element.isDeleted || sizeOf(element) <= BATCH_SIZE) return element;
  const { id, type, index, version, versionNonce, isDeleted } = element;
  return { id, type, index, version, versionNonce, isDeleted } as ExcalidrawElement;
}

/** Splits a change to many elements, which the server might refuse as one update. */
function inBatches(elements: ExcalidrawElement[]) {
  const batches: ExcalidrawElement[][] = [];
  let room = 0;
  for (const element of elements) {
    const size = sizeOf(element);
    if (size > room) {
      batches.push([]);
      room = BATCH_SIZE;
    }
    batches.at(-1)?.push(element);
    room -= size;
  }
  return batches;
}

/**
 * Keeps a scene and the root map `elements` alike. An element is a plain object, rewritten whole.
 *
 * Only the person's own edits are written. They are kept here until they are saved, so they outlive
 * a connection, and a document that is replaced after a rebuild.
 */
export class Binding {
  readonly #scene: Scene;
  readonly #stopWatchingScene: () => void;
  /** The board as this tab knows it: the document's elements, overlaid with the unsaved ones. */
  readonly #board = new Map<string, ExcalidrawElement>();
  readonly #unsaved = new Map<string, ExcalidrawElement>();
  #shared?: Y.Map<ExcalidrawElement>;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#stopWatchingScene = scene.onChange(() => this.#merge([]));
  }

  get hasUnsavedEdits() {
    return this.#unsaved.size > 0;
  }

  /** Takes a document that has just synced, and writes into it the edits that it lacks. */
  attach(doc: Y.Doc) {
    this.detach();
    this.#shared = doc.getMap('elements');
    this.#shared.observe(this.#observer);
    this.#merge([...this.#shared.keys(), ...this.#board.keys()]);
  }

  /**
   * Edits wait for the next `attach`, which compares versions. Written at once, they would conflict
   * with what others do meanwhile, and Yjs would pick each winner by its random client id.
   */
  detach() {
    this.#shared?.unobserve(this.#observer);
    this.#shared = undefined;
  }

  /** The store holds all that was written into the attached document. */
  markSaved() {
    this.#unsaved.clear();
  }

  destroy() {
    this.detach();
    this.#stopWatchingScene();
  }

  readonly #observer = ({ keysChanged, transaction }: Y.YMapEvent<ExcalidrawElement>) => {
    if (!transaction.local) this.#merge(keysChanged);
  };

  #merge(changedInDocument: Iterable<string>) {
    const ids = new Set([...changedInDocument, ...this.#recordEdits()]);
    const shared = this.#shared;
    const incoming: string[] = [];
    const outgoing: ExcalidrawElement[] = [];
    for (const id of shared ? ids : []) {
      const own = this.#unsaved.get(id);
      const element = shared?.get(id);
      if (own && supersedes(own, element)) {
        outgoing.push(own);
      } else if (element !== this.#board.get(id)) {
        this.#unsaved.delete(id);
        if (element) this.#board.set(id, element);
        else this.#board.delete(id);
        incoming.push(id);
      }
    }
    for (const batch of inBatches(outgoing)) {
      shared?.doc?.transact(() => {
        for (const element of batch) shared.set(element.id, element);
      });
    }
    this.#scene.show(incoming, this.#board);
  }

  #recordEdits() {
    return this.#scene.takeEdits().flatMap((edit) => {
      const edited = elementAfter(edit, this.#board.get(edit.id));
      if (!edited) return [];
      const element = withoutDeletedBulk(edited);
      this.#board.set(edit.id, element);
      this.#unsaved.set(edit.id, element);
      return edit.id;
    });
  }
}
