import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { describe } from 'node:test';
import * as Y from 'yjs';
import { docOf, elementIds, stateWith } from './support/documents.js';
import { eventually, until } from './support/eventually.js';
import { suite } from './support/suite.js';

const { cluster, test } = await suite({ MEMBERSHIP_RECHECK_MS: 0 });
const { node } = await cluster.startNodes({ node: {} });

const GONE = { code: 4403, reason: 'The board no longer exists or cannot be stored' };
/** Clocks of different processes round differently. Pauses are only ever checked from below. */
const SLACK_MS = 100;

const savesOf = (board) => board.backend.callsOf('save');
const saves = (board, count) => until(() => savesOf(board)[count - 1]?.endedAt && savesOf(board));
const pausesBetween = (calls) => calls.slice(1).map((call, n) => call.startedAt - calls[n].endedAt);

function saveElsewhere(board, id) {
  board.backend.store(Y.encodeStateAsUpdate(docOf(board.backend.state, stateWith(id))));
}

describe('saving', { concurrency: true }, () => {
  test('a board is saved 2 s after its last change, naming the version before', async (board) => {
    const ann = await board.join(node);
    for (const [index, id] of ['first', 'second'].entries()) {
      const changedAt = Date.now();
      ann.draw(id);
      await board.stores(id);
      assert.ok(savesOf(board)[index].startedAt - changedAt >= 2000 - SLACK_MS);
    }

    const conditions = savesOf(board).map(({ headers }) => [
      headers['if-none-match'],
      headers['if-match'],
    ]);
    assert.deepEqual(conditions, [
      ['*', undefined],
      [undefined, '"1"'],
    ]);
  });

  test('a board that never rests is saved all the same', async (board) => {
    board.keepEditing(await board.join(node));
    await board.stores('moving');
  });

  test('a conflict is merged, for the store and for the clients', async (board) => {
    const ann = await board.join(node);
    board.backend.faults.save = () => {
      delete board.backend.faults.save;
      saveElsewhere(board, 'theirs');
    };
    ann.draw('ours');

    await Promise.all([board.stores('ours'), ann.sees('theirs')]);
    await board.converges(node, ann);
    assert.deepEqual(elementIds(board.stored()), ['ours', 'theirs']);
    assert.equal(savesOf(board)[0].status, 409);
  });

  test('conflicts without end are not retried in a tight loop', async (board) => {
    const ann = await board.join(node);
    board.backend.faults.save = () => saveElsewhere(board, randomUUID());
    ann.draw('ours');

    await until(() => pausesBetween(savesOf(board)).some((pause) => pause >= 1000 - SLACK_MS));
    assert.ok(savesOf(board).length <= 25, `${savesOf(board).length} saves`);

    delete board.backend.faults.save;
    await board.stores('ours');
    await board.converges(node, ann);
  });

  test('a conflict with another generation is parked, never merged', async (board) => {
    board.backend.store(stateWith('old'));
    const ann = await board.join(node);
    const rebuilt = docOf(stateWith('new'));
    rebuilt.getMap('meta').set('generation', randomUUID());
    board.backend.store(Y.encodeStateAsUpdate(rebuilt));

    ann.draw('unsaved');

    assert.equal((await ann.closed()).code, 4409);
    assert.deepEqual(Object.keys((await board.converges(node)).elements), ['new']);
    assert.ok(Buffer.concat(await board.log.parkedUpdates()).includes('unsaved'));
  });

  test('a save whose reply is lost is found in the store, and the log moves on', async (board) => {
    const ann = await board.join(node);
    board.backend.faults.save = (call) => {
      call.losesReply = savesOf(board).length === 1;
    };
    ann.draw('box');
    await board.stores('box');

    await eventually(async () => assert.deepEqual(await board.log.entries(), []));
    await board.converges(node, ann);
    assert.ok(ann.socket.isOpen);
  });

  test('a stored document that turns corrupt under a live board is not overwritten', async (board) => {
    const ann = await board.join(node);
    const corrupt = Buffer.from('not a Yjs update');
    board.backend.store(corrupt);
    ann.draw('box');

    await until(async () => (await board.log.head()).failures >= 2);
    assert.equal(board.backend.state, corrupt);
    board.backend.store(stateWith('repaired'));
    await Promise.all([board.stores('box'), ann.sees('repaired')]);
  });

  for (const status of [401, 403, 409, 503]) {
    test(`a bare ${status} is retried, and nothing is trimmed meanwhile`, async (board) => {
      const ann = await board.join(node);
      board.backend.faults.save = () => status;
      ann.draw('box');
      await saves(board, 2);
      assert.deepEqual(elementIds(docOf(...(await board.log.updates()))), ['box']);

      delete board.backend.faults.save;
      await board.stores('box');
      assert.ok(ann.socket.isOpen);
    });
  }

  for (const status of [400, 413, 422]) {
    test(`a state refused with ${status} is parked, and the board starts again`, async (board) => {
      board.backend.store(stateWith('stored'));
      const ann = await board.join(node);
      board.backend.faults.save = () => status;
      ann.draw('refused');

      assert.deepEqual(await ann.closed(), GONE);
      delete board.backend.faults.save;

      const parked = docOf(board.backend.state, ...(await board.log.parkedUpdates()));
      assert.deepEqual(elementIds(parked), ['refused', 'stored']);
      assert.deepEqual(Object.keys((await board.converges(node)).elements), ['stored']);
      assert.equal(savesOf(board).length, 1);
    });
  }

  test('a board whose save gets 410 is closed and purged', async (board) => {
    board.backend.store(stateWith('stored'));
    const ann = await board.join(node);
    board.backend.faults.save = () => 410;
    ann.draw('late');

    assert.deepEqual(await ann.closed(), GONE);
    await eventually(async () => assert.deepEqual(await board.log.keys('log'), []));
    assert.deepEqual(await board.log.parkedUpdates(), []);
  });

  test('a board that gets 404 is closed, and purged once that has gone on for a day', async (board) => {
    board.backend.store(stateWith('stored'));
    const ann = await board.join(node);
    board.backend.deleteBoard();
    ann.draw('late');

    assert.deepEqual(await ann.closed(), GONE);
    await until(async () => (await board.log.head()).failures >= 2);
    assert.equal((await board.log.entries()).length, 1);
    await board.log.setHead('missingSince', Date.now() - 24 * 3600_000);

    await eventually(async () => assert.deepEqual(await board.log.keys('log'), []));
    assert.deepEqual(await board.log.parkedUpdates(), []);
  });

  for (const [when, earlier] of Object.entries({
    'before its first save': [],
    'after a save': ['first'],
  })) {
    test(`404 from a proxy ${when} closes a board's sockets and loses nothing`, async (board) => {
      const ann = await board.join(node);
      for (const id of earlier) {
        ann.draw(id);
        await board.stores(id);
      }
      Object.assign(board.backend.faults, { load: () => 404, save: () => 404 });
      ann.draw('seen');
      assert.deepEqual(await ann.closed(), GONE);
      board.backend.faults = {};

      await board.stores('seen');
      await board.log.saved();
      const { elements } = await board.converges(node);
      assert.deepEqual(Object.keys(elements).sort(), [...earlier, 'seen']);
      assert.equal((await board.log.head()).startCause, 'opened');
      assert.deepEqual(await board.log.parkedUpdates(), []);
    });
  }

  test('a log of a newer release ends a board without showing an unlogged edit', async (board) => {
    const [ann, bob] = await Promise.all([board.join(node), board.join(node)]);
    await Promise.all([ann.roundTrip(), bob.roundTrip()]);
    await board.log.setHead('v', 2);

    ann.draw('unlogged');

    assert.equal((await bob.closed()).code, 1011);
    assert.deepEqual([elementIds(bob.doc), await board.log.entries()], [[], []]);
    const parked = await until(async () => (await board.log.parkedUpdates())[0]);
    assert.deepEqual(elementIds(docOf(parked)), ['unlogged']);
  });

  test('a board that lost only its document gets it back', async (board) => {
    board.backend.store(stateWith('stored'));
    const ann = await board.join(node);
    ann.draw('first');
    await board.stores('first');
    board.backend.dropDocument();
    ann.draw('second');

    await board.stores('second');
    assert.deepEqual(elementIds(board.stored()), ['first', 'second', 'stored']);
    assert.ok(ann.socket.isOpen);
  });

  test('a board id with awkward characters reaches the store unchanged', async () => {
    const board = cluster.board('a/b c?d#e%2F{01}*é+');
    (await board.join(node)).draw('box');
    await board.stores('box');
  });
});
