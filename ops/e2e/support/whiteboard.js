import assert from 'node:assert/strict';
import { ink, openProfile } from './browser.js';
import { Canvas } from './canvas.js';
import { eventually } from './eventually.js';
import { parseFrame } from './frames.js';

/** One person's tab on the whiteboard of `dev`, in a browser profile of its own. */
export class Tab {
  /** The Yjs updates that the page has sent. */
  writes = [];

  /** `prepare` gets the page before it loads. The other options are the profile's. */
  async open(browser, url, { prepare, ...options } = {}) {
    const { profile, offences } = await openProfile(browser, options);
    Object.assign(this, { profile, offences, page: await profile.newPage() });
    this.editor = this.page.locator('textarea.excalidraw-wysiwyg');
    this.status = this.page.getByRole('banner').getByRole('status');
    this.page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => {
        if (parseFrame(payload).kind === 'update') this.writes.push(payload);
      }),
    );
    await prepare?.(this.page);
    await this.page.goto(url);
    await this.shows('Saved');
    return this;
  }

  shows(status) {
    return this.status.getByText(status, { exact: true }).waitFor();
  }

  /** `tool` is Excalidraw's name for it, such as `arrow`. */
  async clickWith(tool, [x, y]) {
    await this.page.locator('label', { has: this.page.getByTestId(`toolbar-${tool}`) }).click();
    await this.page.mouse.click(x, y);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Pastes elements as Excalidraw's own clipboard holds them. */
  paste(elements) {
    return this.page.evaluate(
      (text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', text);
        document.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
      },
      JSON.stringify({ type: 'excalidraw/clipboard', elements }),
    );
  }

  /** Opens the label of the only shape. */
  async editLabel() {
    await this.clickWith('selection', [1000, 650]);
    await this.press('Control+a', 'Enter');
    await this.editor.waitFor();
  }

  ink() {
    return ink(this.page);
  }

  /** Waits until it shows as much as another tab that has the same view. */
  looksLike(other) {
    return eventually(async () => assert.equal(await this.ink(), await other.ink()));
  }

  isBlank() {
    return eventually(async () => assert.equal(await this.ink(), 0));
  }
}

/** A client without a browser, which sees and writes what the board holds. */
export function joinAsPeer(origin, board) {
  const addressOf = async () => {
    const query = new URLSearchParams({ board, user: 'peer' });
    const response = await fetch(`${origin}/whiteboard/token?${query}`, {
      method: 'POST',
      headers: { origin },
    });
    const { server, token } = await response.json();
    return `${server}/yjs?${new URLSearchParams({ board, token })}`;
  };
  return new Canvas(addressOf, { user: 'peer', silent: true }).connect();
}
