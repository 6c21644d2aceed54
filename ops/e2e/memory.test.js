import assert from 'node:assert/strict';
import { setTimeout as sleep, setImmediate as yieldToIo } from 'node:timers/promises';
import * as Y from 'yjs';
import { docOf, element, stateWith } from './support/documents.js';
import { eventually, until } from './support/eventually.js';
import { frame } from './support/frames.js';
import { bytes, syncs, times } from './support/handmade.js';
import { suite } from './support/suite.js';
import { boardToken } from './support/tokens.js';
import { hitsOf, MiB, mappedFilesOf, peakRssOf, smallJvm } from './support/vitals.js';

// The tests share one small node, and the second uses the board that the first wears out.
const { cluster, test } = await suite({
  MEMBERSHIP_RECHECK_MS: 0,
  SAVE_DEBOUNCE_MS: 200,
  COMPACT_THRESHOLD_BYTES: 0,
  ROOM_EVICT_AFTER_MS: 600_000,
});
const { writer } = await cluster.startNodes({
  writer: { ROLE: 'command' },
});
const node = cluster.node('small', smallJvm);
const WRITES = 350_000;
const SHAPES = 3500;
const CLIENT = 1_000_000_000;
const MIB_FOR_CODE = 32;
const SELECTION = 10;
let wornState;

const open = async (board, on = node) =>
  board.socket(on, { token: await boardToken(board.id) }).opened();

const textOfWrite = (n) => `${n}`.padEnd(n < WRITES - SHAPES ? 0 : 350);

/** Sets shape `n % SHAPES`. Its last value is as large as an element. Yjs would take longer to write it. */
function dragWrite(n) {
  const place =
    n < SHAPES
      ? [0x28, ...bytes(1, 'elements', `shape-${n}`)]
      : [0xa8, ...bytes(CLIENT, n - SHAPES)];
  return Uint8Array.of(...place, ...bytes(1, 119, textOfWrite(n)));
}

/** One step of dragging a selection. */
function drag(from) {
  const writes = times(SELECTION, (n) => dragWrite(from + n));
  return frame('update', Buffer.concat([bytes(1, SELECTION, CLIENT, from), ...writes, bytes(0)]));
}

/** Runs `work` while two people edit a small board, and requires that they were served. */
async function besideASmallBoard(work) {
  const board = cluster.board();
  const [ann, bob] = await Promise.all([board.join(node), board.join(node)]);
  let isDone = false;
  const result = work().finally(() => {
    isDone = true;
  });
  result.catch(() => {});
  let edits = 0;
  while (!isDone) {
    ann.draw('box', { x: ++edits });
    await until(() => bob.elements.get('box')?.x === edits);
  }
  await board.converges(node, ann, bob);
  board.discardClients();
  assert.ok(edits > 1, `Only ${edits} edits got through meanwhile`);
  return result;
}

test('350,000 logged drag writes are opened cold and saved, while a small board goes on', async (board) => {
  const dragger = await open(board, writer);
  for (let n = 0; n < WRITES; n += SELECTION) {
    dragger.send(drag(n));
    if (n % 1000 === 0) await yieldToIo();
  }
  assert.ok(await syncs(dragger, bytes(1, CLIENT, WRITES)));
  assert.equal((await board.log.head()).last, WRITES / SELECTION);
  assert.equal(board.backend.state, undefined);
  await writer.kill();

  await node.start();
  const reader = await open(board);
  assert.ok(await besideASmallBoard(() => syncs(reader)));
  const shapes = docOf(reader.received('step2')[0]).getMap('elements');
  assert.equal(shapes.get(`shape-${SHAPES - 1}`), textOfWrite(WRITES - 1));
  wornState = await until(() => board.backend.state, 120_000);
  assert.deepEqual(Y.encodeStateVectorFromUpdate(wornState), bytes(1, CLIENT, WRITES));
  assert.ok(wornState.length > 4_600_000);
});

test('twelve worn boards are served and saved at once', async () => {
  const boards = times(12, () => cluster.board());
  for (const board of boards) board.backend.store(wornState);
  // Twelve loads at one moment need more room than twelve boards, so a first try may be refused.
  const join = (board) =>
    until(async () => {
      const socket = await open(board);
      return (await syncs(socket)) && socket;
    }, 60_000);
  const sockets = await besideASmallBoard(() => Promise.all(boards.map(join)));

  for (const from of [WRITES, WRITES + SELECTION]) {
    const versions = boards.map((board) => board.backend.version);
    for (const socket of sockets) socket.send(drag(from));
    await until(() => boards.every((board, n) => board.backend.version > versions[n]), 60_000);
  }

  assert.ok(sockets.every((socket) => socket.isOpen));
  assert.ok(
    boards.every((board) => board.backend.state.includes(textOfWrite(WRITES + 2 * SELECTION - 1))),
  );
  for (const board of boards) board.discardClients();
});

test('forty boards of 7 MiB that are opened at once are all served in the end', async () => {
  const doc = new Y.Doc();
  for (let n = 0; n < 70; n++) {
    doc.getMap('elements').set(`${n}`, element(`${n}`, { text: 'x'.repeat(100_000) }));
  }
  const state = Y.encodeStateAsUpdate(doc);
  const visit = async (board) => {
    board.backend.store(state);
    await until(async () => syncs(await open(board)), 120_000);
    board.discardClients();
  };
  await besideASmallBoard(() => Promise.all(times(40, () => visit(cluster.board()))));
});

test('an update of millions of structs is refused, and hundreds of thousands are saved', async (board) => {
  const tiny = (client, count) => {
    const tombstones = times(count, (n) => [0x21, 1, `${client}`, n.toString(36), 1]);
    return frame('update', bytes(1, count, client, 0, tombstones, 0));
  };
  const updates = times(10, (n) => tiny(n, 35_000));

  // The first try may come before the idle boards have made room.
  const socket = await until(async () => {
    const sender = await open(board);
    sender.send(
      frame('step2', Buffer.concat([bytes(1, 5_000_000, 99, 0), Buffer.alloc(10_000_001, 1)])),
    );
    for (const update of updates) sender.send(update);
    return (await syncs(sender)) && sender;
  }, 60_000);

  assert.equal(socket.received('boardFull').length, 1);
  assert.ok((await hitsOf(node, 'board_memory')) > 0);
  await eventually(async () => assert.equal((await board.log.head()).saved, updates.length));
});

test('millions of empty awareness states close their socket', async (board) => {
  const crowd = Buffer.concat([bytes(5_000_000), Buffer.alloc(15_000_000)]);
  const sockets = await Promise.all(times(8, () => open(board)));
  for (const socket of sockets) socket.send(frame('awareness', crowd));
  for (const socket of sockets) assert.ok([1007, 1013].includes((await socket.closed()).code));

  const socket = await open(board);
  socket.send(frame('awareness', crowd));
  assert.equal((await socket.closed()).code, 1007);
});

test('50,000 inserts at one place are saved, while a small board goes on', async (board) => {
  const rivals = times(50_000, (n) => [1, n, 0, 4, 1, 'text', 'x']);
  const socket = await open(board);

  await besideASmallBoard(async () => {
    socket.send(frame('update', bytes(rivals.length, rivals, 0)));
    await until(() => board.backend.state, 60_000);
  });

  assert.equal(Y.parseUpdateMeta(board.backend.state).to.size, rivals.length);
});

test('sockets that stop reading cannot queue more than the node has room for', async (board) => {
  const ann = await board.join(node);
  for (let n = 0; n < 7; n++) ann.draw(`${n}`, { text: 'x'.repeat(MiB) });
  await ann.roundTrip();

  // A state vector that is not empty gets an answer of its own.
  for (const socket of await Promise.all(times(30, () => open(board)))) {
    socket.ws.pause();
    for (const _ of [1, 2, 3]) socket.send(frame('step1', bytes(1, 5, 1)));
  }
  await until(async () => (await hitsOf(node, 'node_output')) > 0);
  await eventually(async () => (await board.join(node)).sees('6'), 60_000);
  assert.ok(ann.socket.isOpen);
});

test('requests for a large board do not pile up behind an append that Redis holds up', async (board) => {
  const ann = await board.join(node);
  for (let n = 0; n < 7; n++) ann.draw(`${n}`, { text: 'x'.repeat(MiB) });
  const askers = await Promise.all(times(30, () => open(board)));
  await until(() => askers.every((socket) => socket.received('step1').length));
  await ann.roundTrip();

  await cluster.redis.command('CLIENT', 'PAUSE', '900', 'WRITE');
  ann.draw('box');
  await sleep(50);
  await Promise.all(askers.map((socket) => syncs(socket, bytes(1, 5, 1))));
  await board.stores('box');
});

test('with Redis down, a node that is full of large boards saves an edit on each', async () => {
  const doc = new Y.Doc();
  for (let n = 0; n < 40; n++) {
    doc.getMap('elements').set(`${n}`, element(`${n}`, { text: 'x'.repeat(100_000) }));
  }
  const state = Y.encodeStateAsUpdate(doc);
  const boards = times(31, () => cluster.board());
  const sockets = [];
  for (const board of boards) {
    board.backend.store(state);
    // A first try may come before the idle boards have made room.
    const joined = await until(async () => {
      const socket = await open(board);
      return (await syncs(socket, Y.encodeStateVector(doc))) && socket;
    });
    sockets.push(joined);
  }

  await cluster.redis.kill();
  await until(async () => (await node.metric('degraded_boards')) >= boards.length);
  for (const socket of sockets) socket.send(frame('update', stateWith('edit')));

  await until(() => boards.every((board) => board.backend.version > 1), 60_000);
  for (const board of boards) assert.ok(board.stored().getMap('elements').has('edit'));
});

test('through all of this, the node stayed within 512 MiB', (_board, context) => {
  const peak = Math.round(peakRssOf(node) / MiB);
  const files = Math.round(mappedFilesOf(node) / MiB);
  const figures = `RSS peaked at ${peak} MiB, ${files} of them mapped files`;
  context.diagnostic(figures);
  assert.ok(peak - files + MIB_FOR_CODE < 512, figures);
});
