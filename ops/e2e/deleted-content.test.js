import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as Y from 'yjs';
import { tempFolder } from './support/child.js';
import { frame } from './support/frames.js';
import { suite } from './support/suite.js';
import { boardToken } from './support/tokens.js';

const { cluster, test } = await suite({
  DATABASE_URL: `sqlite:${join(tempFolder(), 'boards.db')}`,
  PLAIN_DOCS: true,
  KEEP_DELETED: 'handbook, notes/*',
  MAX_DOCUMENT_BYTES: 100_000,
});
const { node } = await cluster.startNodes({ node: {} });

async function call(name, body) {
  return fetch(`${node.url}/docs/${name}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${await boardToken(name)}` },
    body,
  });
}

const post = async (name, update) => (await call(name, update)).status;
const stateOf = async (name) => Buffer.from(await (await call(name)).arrayBuffer());

function updateOf(doc, edit) {
  const before = Y.encodeStateVector(doc);
  edit();
  return Y.encodeStateAsUpdate(doc, before);
}

test('tombstones do not fill a plain document, but content does', async ({ id }) => {
  const doc = new Y.Doc();
  const map = doc.getMap('map');
  for (let round = 0; round < 4; round++) {
    const more = updateOf(doc, () => {
      for (let write = 0; write < 5000; write++) map.set(`key${write % 2}`, write);
    });
    assert.equal(await post(id, more), 204);
  }

  const state = await stateOf(id);
  assert.ok(state.length > 150_000);
  assert.equal(await post(`${id}-copy`, state), 204);
  const large = updateOf(doc, () => map.set('large', 'x'.repeat(100_000)));
  assert.equal(await post(id, large), 413);
});

test('a viewer that only tidies up format marks stays connected, and changes nothing', async (board) => {
  const editor = await board.join(node);
  editor.doc.getText('text').insert(0, 'Hi', { bold: true });
  await editor.roundTrip();
  const viewer = await board.join(node, { role: 'viewer' });
  const copy = new Y.Doc();
  Y.applyUpdate(copy, Y.encodeStateAsUpdate(editor.doc));
  const tidying = updateOf(copy, () => copy.getText('text').format(0, 2, { bold: null }));
  assert.equal(Y.decodeUpdate(tidying).structs.length, 0);

  for (let sent = 0; sent < 30; sent++) viewer.socket.send(frame('update', tidying));
  await viewer.roundTrip();

  const { doc } = await board.join(node);
  assert.deepEqual(doc.getText('text').toDelta(), [{ insert: 'Hi', attributes: { bold: true } }]);
});

test('only a listed document keeps what was deleted, and its snapshots work from the store alone', async () => {
  const doc = new Y.Doc({ gc: false });
  const text = doc.getText('text');
  const [first, second] = ['first', 'second'].map((word) => `The ${word} draft. `.repeat(10));
  const updates = [updateOf(doc, () => text.insert(0, first))];
  const snapshots = [Y.snapshot(doc)];
  // The second draft is written and deleted within one update.
  const rewrite = updateOf(doc, () => {
    for (const draft of [second, 'Final']) {
      text.delete(0, text.length);
      text.insert(0, draft);
      snapshots.push(Y.snapshot(doc));
    }
  });
  for (const name of ['handbook', 'notes/today', 'handbook2']) {
    for (const update of [...updates, rewrite]) assert.equal(await post(name, update), 204);
  }

  await node.terminate();
  await cluster.redis.kill();
  await cluster.redis.start();
  await node.start();

  for (const name of ['handbook', 'notes/today']) {
    const copy = new Y.Doc({ gc: false });
    Y.applyUpdate(copy, await stateOf(name));
    const drafts = snapshots.map((at) => Y.createDocFromSnapshot(copy, at).getText('text'));
    assert.deepEqual(drafts.map(String), [first, second, 'Final']);
  }
  const other = await stateOf('handbook2');
  assert.ok(other.includes('Final') && !other.includes('draft'));
});
