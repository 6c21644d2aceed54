import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openProfile } from './browser.js';

export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const button = (page, name) => page.getByRole('button', { name, exact: true });

/** Waits until a card or a panel has this text, which may be a pattern. */
export const shows = (page, name, text) => region(page, name).filter({ hasText: text }).waitFor();

/** Waits for a warning, or for the outcome of an order. */
export const alerted = (page, text) => page.getByRole('alert').filter({ hasText: text }).waitFor();

export const boardPath = (board) => `/board?${new URLSearchParams({ board: `yjs/${board.id}` })}`;

/**
 * Returns a `test` whose body gets a new board, and `open(path, clock)`, which opens a signed-in tab
 * of a new browser profile. With `clock`, the test can step that profile's time from then on.
 * `deployment` returns `{cluster, node, token}`, and is called as a test starts.
 */
export function consoleTests(browser, deployment) {
  return (sentence, body) =>
    test(sentence, { timeout: 360_000 }, async (context) => {
      const { cluster, node, token } = deployment();
      const { profile, open, offences } = await openProfile(browser);
      const board = cluster.board();
      context.after(() => {
        cluster.discardClients();
        return profile.close();
      });
      const openSignedIn = async (path, clock) => {
        if (clock) await profile.clock.install(clock);
        return open(`${node.consoleUrl}${path}#token=${token}`);
      };
      await body(board, openSignedIn).catch(async (failure) => {
        for (const page of profile.pages()) {
          context.diagnostic((await page.locator('body').innerText()).replace(/\s+/g, ' '));
        }
        throw await cluster.explain(failure);
      });
      assert.deepEqual(offences, []);
    });
}
