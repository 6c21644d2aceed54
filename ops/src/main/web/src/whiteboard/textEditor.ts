import type { ExcalidrawElement } from '@excalidraw/excalidraw/element/types';
import type { ExcalidrawImperativeAPI } from '@excalidraw/excalidraw/types';

/** The text that the person is typing, and the shape that it labels. */
export function idsInTextEditor(api: ExcalidrawImperativeAPI): string[] {
  const text = api.getAppState().editingTextElement;
  if (text?.type !== 'text') return [];
  return text.containerId ? [text.id, text.containerId] : [text.id];
}

/**
 * Whether an open editor would undo this change. It keeps its own copy of the text, and fits the
 * height of the shape around it. A move or a new colour leaves the person typing.
 */
export function interruptsTyping(shown: ExcalidrawElement, next: ExcalidrawElement | undefined) {
  if (!next || next.isDeleted) return true;
  if (shown.type === 'text')
    return next.type !== 'text' || next.originalText !== shown.originalText;
  return shown.type !== 'arrow' && next.height !== shown.height;
}

/** Excalidraw has no call for this, so the editor is sent the key that closes it. */
export function closeTextEditor(api: ExcalidrawImperativeAPI) {
  document
    .querySelector('textarea.excalidraw-wysiwyg')
    ?.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape' }));
  // Escape selects the text, and a Backspace that was meant for one letter would then delete it.
  api.updateScene({ appState: { selectedElementIds: {} } });
  api.setToast({ message: 'Someone else changed what you were editing.', closable: true });
}
