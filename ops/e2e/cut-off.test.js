import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as Y from 'yjs';
import { docOf, elementIds } from './support/documents.js';
import { eventually, until } from './support/eventually.js';
import { suite } from './support/suite.js';
import { drawing, wornBoard } from './support/workloads.js';

// Made before the nodes start. The proxy shares this thread, and a node whose Redis is silent for
// 2 s puts the fleet in doubt, which stops every rebuild.
const worn = wornBoard({ elements: drawing().slice(0, 10), writes: 6000 });

const { cluster, test } = await suite({
  COMPACT_THRESHOLD_BYTES: 20_000,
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

test('a board that a node opened without Redis is not rebuilt under it', async (board) => {
  board.backend.store(Y.encodeStateAsUpdate(worn));
  const leaver = await board.join(a);
  link.cut();
  const ann = await board.join(b);

  await leaver.leave();
  await board.loadedOn(0);
  await until(async () => !(await board.log.head()).compact);
  // A rebuild would follow at once, and nothing shows that it was called off.
  await sleep(1000);

  ann.draw('box');
  await board.stores('box');
  assert.equal(board.stored().getMap('meta').get('generation'), undefined);
});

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

test('SIGTERM with Redis and the store both down leaves the state in a file', async (board) => {
  const storable = cluster.board();
  const release = storable.backend.hold('save');
  board.backend.faults.save = () => 503;
  const ann = await editSeenByPeer(board, b, 'box');
  await editSeenByPeer(storable, b, 'storable');
  await redis.kill();
  release(503);

  const stopping = b.terminate();

  assert.equal((await ann.closed()).code, 1012);
  assert.equal((await b.get('/ready')).status, 503);
  await stopping;
  assert.deepEqual(elementIds(storable.stored()), ['storable']);
  assert.deepEqual(
    b.parkedFiles().map((state) => elementIds(docOf(state))),
    [['box']],
  );
  await b.logged({ boardId: board.id, file: new RegExp(`elysion-parked-yjs%2F${board.id}-`) });
});
