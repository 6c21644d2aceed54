import assert from 'node:assert/strict';
import { docOf, elementIds } from './support/documents.js';
import { suite } from './support/suite.js';

// Nothing is saved while a client stays, so an edit can travel only through Redis.
const { cluster, test } = await suite({ SAVE_DEBOUNCE_MS: 600_000, SAVE_MAX_WAIT_MS: 600_000 });
const [slowLink, lossyLink] = await Promise.all([cluster.proxy(), cluster.proxy()]);
slowLink.latencyMs = 100;
const { a, b } = await cluster.startNodes({
  a: { REDIS_URL: slowLink.url },
  b: { REDIS_URL: lossyLink.url },
});

test('no one sees an edit before it is in the log', async (board) => {
  const [ann, near, far, asking] = await Promise.all([a, a, b, a].map((node) => board.join(node)));
  const sightings = [];
  for (const peer of [near, far, asking]) {
    peer.doc.on('update', () => sightings.push([elementIds(peer.doc), board.log.updates()]));
  }

  for (let n = 0; n < 10; n++) {
    ann.draw(`shape-${n}`);
    await Promise.all([asking.roundTrip(), near.sees(`shape-${n}`), far.sees(`shape-${n}`)]);
  }

  assert.ok(sightings.length >= 20);
  for (const [seen, logAtThatTime] of sightings) {
    const logged = elementIds(docOf(...(await logAtThatTime)));
    assert.deepEqual(
      seen.filter((id) => !logged.includes(id)),
      [],
    );
  }
});

test('a log entry names the verified user and the request', async (board) => {
  const headers = { 'x-request-id': 'request-of-ann' };
  const ann = await board.canvas({ user: 'ann' }).connect(b, { headers });
  ann.draw('box');
  await ann.roundTrip();

  const entries = await board.log.entries();
  assert.deepEqual(
    entries.map(({ number, user, request }) => ({ number, user, request })),
    [{ number: 1, user: 'ann', request: 'request-of-ann' }],
  );
});

test('a node that opens a board late gets its unsaved changes', async (board) => {
  const ann = await board.join(a);
  ann.draw('unsaved');
  await ann.roundTrip();

  assert.deepEqual(elementIds((await board.join(b)).doc), ['unsaved']);
  assert.equal(board.backend.state, undefined);
});

test('an edit made while a subscription is cut arrives without a reconnect', async (board) => {
  const [ann, bob] = await Promise.all([board.join(a), board.join(b)]);
  lossyLink.dropsMessages = true;
  ann.draw('last');
  await ann.roundTrip();
  lossyLink.cutSubscriptions();
  lossyLink.heal();

  await bob.sees('last');
  assert.ok(bob.socket.isOpen);
});

test('a last edit whose relay message is lost without a sign still arrives', async (board) => {
  const [ann, bob] = await Promise.all([board.join(a), board.join(b)]);
  lossyLink.dropsMessages = true;
  ann.draw('last');

  await bob.sees('last').finally(() => lossyLink.heal());
  assert.ok(bob.socket.isOpen);
});
