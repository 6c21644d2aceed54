import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { describe } from 'node:test';
import * as Y from 'yjs';
import {
  contentOf,
  docOf,
  element,
  elementIds,
  givePendingData,
  stateWith,
} from './support/documents.js';
import { until } from './support/eventually.js';
import { frame } from './support/frames.js';
import { suite } from './support/suite.js';
import { backendToken, nowInSeconds, secrets } from './support/tokens.js';

// The clock saves nothing here, so every save is the work of a call.
const { cluster, test } = await suite({ SAVE_DEBOUNCE_MS: 600_000, SAVE_MAX_WAIT_MS: 600_000 });
const { a, b } = await cluster.startNodes({ a: {}, b: {} });

const AT = '2026-10-10T09:30:00.1234567+00:00';
const voting = {
  id: randomUUID(),
  name: 'Which "one"? 🗳',
  votesPerPerson: 3,
  status: 'open',
  named: false,
  startedBy: { id: 'ann', name: 'Ann' },
  startedAt: AT,
  closedAt: null,
  placed: { ann: 1 },
};
const started = { event: 'start', voting };
const cleared = { event: 'clear', voting: null };

const noticesOf = (person, kind, count) =>
  until(() => person.notices(kind).length >= count && person.notices(kind));

/** Gives the backend a snapshot, and returns the request that restores it. */
function snapshot(board, state) {
  const snapshotId = '0199cd5e-7a10-7c3b-9f1e-2b6d4a8c0e51';
  board.backend.snapshots.set(snapshotId, state);
  return { snapshotId, by: 'Ann', at: AT };
}

function stateOf(roots) {
  const doc = new Y.Doc();
  for (const [root, entries] of Object.entries(roots)) {
    for (const [key, value] of Object.entries(entries)) doc.getMap(root).set(key, value);
  }
  return Y.encodeStateAsUpdate(doc);
}

describe('every call', { concurrency: 3 }, () => {
  for (const route of ['voting', 'save', 'restore']) {
    test(`${route} needs a UUID, and then the backend’s token`, async (board) => {
      const body = { voting: started, restore: snapshot(board, stateWith('box')) }[route];
      assert.equal(await a.call('default', route, body, null), 400);

      const now = nowInSeconds();
      for (const [what, token] of Object.entries({
        none: null,
        garbage: 'garbage',
        'another key': backendToken({}, secrets.WS_TOKEN_SECRET),
        'our own': backendToken({ iss: 'elysion-realtime', aud: 'elysion-backend-internal' }),
        expired: backendToken({ iat: now - 70, nbf: now - 70, exp: now - 10 }),
        'too long a life': backendToken({ iat: now, exp: now + 61 }),
        'no iat': backendToken({ iat: undefined }),
      })) {
        assert.equal(await a.call(board.id, route, body, token), 401, what);
      }
      assert.deepEqual(board.backend.calls, []);
    });
  }
});

describe('voting', { concurrency: 3 }, () => {
  test('a voting reaches every role on every node once, and no other board', async (board) => {
    const people = await Promise.all([
      board.join(a, { role: 'owner' }),
      board.join(b, { role: 'editor' }),
      board.join(b, { role: 'viewer' }),
    ]);
    const outsider = await cluster.board().join(a);
    await board.loadedOn(2);

    assert.equal(await a.call(board.id, 'voting', started), 204);
    assert.equal(await a.call(board.id, 'voting', cleared), 204);

    for (const person of people) {
      assert.deepEqual(await noticesOf(person, 'voting', 2), [started, cleared]);
    }
    assert.deepEqual((await outsider.roundTrip()).notices('voting'), []);
  });

  test('a node with no client of the board passes on the known fields only', async (board) => {
    const bob = await board.join(b);
    await board.loadedOn(1);
    const { closedAt, ...sent } = { ...voting, secret: 'x' };

    assert.equal(await a.call(board.id, 'voting', { ...started, voting: sent, more: 1 }), 204);
    assert.deepEqual(await noticesOf(bob, 'voting', 1), [started]);
  });

  test('a body of another shape is 400, and reaches no one', async (board) => {
    const ann = await board.join(a);
    const flaws = [
      { name: 'x'.repeat(201) },
      { votesPerPerson: 1.5 },
      { votesPerPerson: '3' },
      { status: 'paused' },
      { startedAt: 'yesterday' },
      { placed: null },
      { result: [{ elementId: 'box', count: -1 }] },
    ];
    for (const body of [
      [],
      { event: 'cheat', voting },
      { event: 'start', voting: null },
      ...flaws.map((flaw) => ({ event: 'vote', voting: { ...voting, ...flaw } })),
    ]) {
      assert.equal(await a.call(board.id, 'voting', body), 400, JSON.stringify(body));
    }
    assert.deepEqual((await ann.roundTrip()).notices('voting'), []);
  });

  test('a client’s own voting message is ignored', async (board) => {
    const [ann, near, far] = await Promise.all([a, a, b].map((node) => board.join(node)));
    ann.socket.send(frame('voting', Buffer.from(JSON.stringify(started))));
    ann.draw('afterwards');

    for (const peer of [near, far]) {
      await peer.sees('afterwards');
      assert.deepEqual(peer.notices('voting'), []);
    }
  });
});

describe('save', { concurrency: 3 }, () => {
  test('save stores the edits of every node at once, and never twice', async (board) => {
    const [ann, bob] = await Promise.all([board.join(a), board.join(b)]);
    ann.draw('on-a');
    bob.draw('on-b');
    await Promise.all([ann.roundTrip(), bob.roundTrip()]);

    assert.equal(await a.call(board.id, 'save'), 204);
    assert.deepEqual(elementIds(board.stored()), ['on-a', 'on-b']);

    assert.equal(await b.call(board.id, 'save'), 204);
    assert.equal(board.backend.callsOf('save').length, 1);
  });

  test('save works on a node with no client of the board', async (board) => {
    assert.equal(await a.call(board.id, 'save'), 204);
    const bob = await board.join(b);
    bob.draw('box');
    await bob.roundTrip();

    assert.equal(await a.call(board.id, 'save'), 204);
    assert.deepEqual(elementIds(board.stored()), ['box']);
  });

  for (const status of [500, 413]) {
    test(`save is 503 when the store answers ${status}`, async (board) => {
      const ann = await board.join(a);
      board.backend.faults.save = () => status;
      ann.draw('box');
      await ann.roundTrip();

      assert.equal(await b.call(board.id, 'save'), 503);
    });
  }
});

describe('restore', { concurrency: 3 }, () => {
  test('a restore is stored when it answers, and all clients follow', async (board) => {
    const live = {
      elements: {
        moved: element('moved', { x: 50, version: 7 }),
        same: element('same', { version: 9, versionNonce: 1, updated: 2 }),
        newer: element('newer', { version: 3 }),
      },
      files: { kept: { created: 1 } },
      session: { timer: 'live' },
      meta: { grid: 'live' },
    };
    board.backend.store(stateOf(live));
    const request = snapshot(
      board,
      stateOf({
        elements: {
          moved: element('moved', { x: 1, version: 2 }),
          same: Object.fromEntries(Object.entries(element('same')).reverse()),
          lost: element('lost', { version: 4 }),
          buried: element('buried', { isDeleted: true }),
        },
        files: { kept: { created: 0 }, missing: { created: 2 } },
        session: { timer: 'old' },
        meta: { grid: 'old' },
      }),
    );
    const people = await Promise.all([board.join(a), board.join(b, { role: 'viewer' })]);
    await board.loadedOn(2);
    const calledAt = Date.now();

    assert.equal(await a.call(board.id, 'restore', request), 204);

    const { elements, files, session, meta } = contentOf(board.stored());
    const { same, ...written } = elements;
    const unstamped = Object.values(written).map(({ versionNonce, updated, ...rest }) => {
      assert.ok(Number.isInteger(versionNonce) && versionNonce > 0 && versionNonce < 2 ** 31);
      assert.ok(updated >= calledAt && updated <= Date.now());
      return [rest.id, rest];
    });
    assert.deepEqual(Object.fromEntries(unstamped), {
      moved: element('moved', { x: 1, version: 8 }),
      lost: element('lost', { version: 5 }),
      newer: element('newer', { version: 4, isDeleted: true }),
    });
    assert.deepEqual(same, live.elements.same);
    assert.deepEqual(files, { kept: { created: 1 }, missing: { created: 2 } });
    assert.deepEqual([session, meta], [live.session, live.meta]);
    for (const person of people)
      assert.deepEqual(await noticesOf(person, 'restored', 1), [request]);
    await board.converges(b, ...people);
  });

  test('a restore works on a closed board, and an old copy cannot undo it', async (board) => {
    const request = snapshot(board, stateWith('box'));
    const away = await board.join(b);
    away.draw('box', { x: 50, version: 2 });
    await away.leave();
    await board.stores('box');

    assert.equal(await a.call(board.id, 'restore', request), 204);
    assert.equal(board.stored().getMap('elements').get('box').x, 0);

    await (await away.connect(b)).roundTrip();
    assert.equal((await board.converges(a, away)).elements.box.x, 0);
  });

  test('a restore that could not be stored does not answer 204', async (board) => {
    board.backend.faults.save = () => 500;
    assert.equal(await a.call(board.id, 'restore', snapshot(board, stateWith('box'))), 503);
  });

  test('a snapshot that would overfill the board is 413, and changes nothing', async (board) => {
    const large = (n) => [`${n}`, element(`${n}`, { text: 'x'.repeat(1 << 20) })];
    const elements = Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map(large));

    assert.equal(await a.call(board.id, 'restore', snapshot(board, stateOf({ elements }))), 413);

    assert.equal((await board.log.head()).last, 0);
  });

  test('a snapshot with pending data is restored without it', async (board) => {
    const doc = docOf(stateWith('old'));
    givePendingData(doc, (other, step) => other.getArray('other').push([step]));

    const request = snapshot(board, Y.encodeStateAsUpdate(doc));

    assert.equal(await a.call(board.id, 'restore', request), 204);
    assert.deepEqual(elementIds(board.stored()), ['old']);
  });

  test('an unknown snapshot is 404, a bad body 400, and neither changes the board', async (board) => {
    const request = snapshot(board, stateWith('box'));
    for (const flaw of [{ snapshotId: '../document' }, { by: '' }, { at: 'yesterday' }]) {
      assert.equal(await a.call(board.id, 'restore', { ...request, ...flaw }), 400);
    }
    assert.equal(await a.call(board.id, 'restore', { ...request, snapshotId: randomUUID() }), 404);
    board.backend.faults.snapshot = () => 410;
    assert.equal(await a.call(board.id, 'restore', request), 404);

    assert.deepEqual(await board.converges(b), contentOf(docOf()));
  });
});
