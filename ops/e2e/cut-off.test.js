import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import * as Y from 'yjs';
import { docOf, elementIds } from './support/documents.js';
import { eventually, until } from './support/eventually.js';
import { suite } from './support/suite.js';

const { cluster, test } = await suite({
  ROOM_EVICT_AFTER_MS: 300,
  SAVE_DEBOUNCE_MS: 100,
});
const { redis } = cluster;
const link = await cluster.proxy();
const { a, b } = await cluster.startNodes({ a: {}, b: { REDIS_URL: link.url } });

async function editSeenByPeer(board, node, id) {
  const [ann, bob] = await Promise.all([board.join(node), board.join(node)]);
  ann.draw(id);
  await bob.sees(id);
  return ann;
}

test('what a node saved without Redis reaches the others, even if it then dies', async (board) => {
  const idle = await board.join(a);
  link.cut();
  await editSeenByPeer(board, b, 'saved-directly');
  await board.stores('saved-directly');

  await b.kill();

  await idle.sees('saved-directly');
  await board.converges(a, idle);
});

test('a node that starts without Redis serves and saves, and joins in later', async (board) => {
  await b.start();
  await b.logged({ message: 'Starting without Redis' });
  const bob = await editSeenByPeer(board, b, 'alone');
  await board.stores('alone');

  link.heal();

  const ann = await board.join(a);
  ann.draw('together');
  await bob.sees('together');
  await eventually(async () => assert.equal(await b.metric('degraded_boards'), 0));
});

test('a board is not unloaded before it has noticed that Redis lost its edits', async (board) => {
  board.backend.faults.save = () => 503;
  await editSeenByPeer(board, a, 'box');
  await until(async () => (await board.log.head()).failures);

  await redis.command('FLUSHALL');
  board.discardClients();
  await board.loadedOn(0);
  delete board.backend.faults.save;

  await board.stores('box');
});

test('a node does not stop before it has noticed that Redis lost its edits', async (board) => {
  board.backend.faults.save = () => 503;
  await editSeenByPeer(board, a, 'box');
  await until(async () => (await board.log.head()).failures);

  await redis.command('FLUSHALL');
  delete board.backend.faults.save;
  await a.terminate();

  await board.stores('box');
});

test('SIGTERM without Redis stores what it can, and leaves a parked state in a file', async (board) => {
  const storable = cluster.board();
  const release = storable.backend.hold('save');
  const [ann, bob] = await Promise.all([storable.join(b), board.join(b)]);
  await redis.kill();
  // A board that was rebuilt elsewhere is parked at once, so the stop need not wait for its deadline.
  const rebuilt = docOf();
  rebuilt.getMap('meta').set('generation', randomUUID());
  board.backend.faults.save = () => {
    delete board.backend.faults.save;
    board.backend.store(Y.encodeStateAsUpdate(rebuilt));
  };
  bob.draw('box');
  await bob.closed();
  ann.draw('storable');
  await until(() => storable.backend.callsOf('save').length);

  const stopping = b.terminate();

  assert.equal((await ann.closed()).code, 1012);
  assert.equal((await b.get('/ready')).status, 503);
  release(503);
  await stopping;
  assert.deepEqual(elementIds(storable.stored()), ['storable']);
  assert.deepEqual(
    b.parkedFiles().map((state) => elementIds(docOf(state))),
    [['box']],
  );
  await b.logged({ boardId: board.id, file: new RegExp(`elysion-parked-yjs%2F${board.id}-`) });
});
