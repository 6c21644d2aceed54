import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect } from 'node:net';
import { describe } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import * as Y from 'yjs';
import { docOf, element, elementIds, stateWith } from './support/documents.js';
import { eventually, until } from './support/eventually.js';
import { frame } from './support/frames.js';
import { bytes, syncs, times } from './support/handmade.js';
import { suite } from './support/suite.js';
import { boardToken, nowInSeconds } from './support/tokens.js';
import { hitsOf, MiB, smallQuickJvm, subscriptionsOf, vitalsOf } from './support/vitals.js';

const settings = { ...smallQuickJvm, MEMBERSHIP_RECHECK_MS: 0, SAVE_DEBOUNCE_MS: 200 };
// The churn has a node and a Redis to itself, so that it can count what is left.
const churn = await suite({ ...settings, ROOM_EVICT_AFTER_MS: 200 });
const { cluster, test } = await suite({ ...settings, MAX_UNSAVED_LOG_BYTES: 2 * MiB });
const [{ churned }, { node }] = await Promise.all([
  churn.cluster.startNodes({ churned: {} }),
  cluster.startNodes({ node: {} }),
]);

const open = async (board, on = node) =>
  board.socket(on, { token: await boardToken(board.id) }).opened();

function stateOfMegabytes(count) {
  const doc = new Y.Doc();
  for (let n = 0; n < count * 10; n++) {
    doc.getMap('elements').set(`${n}`, element(`${n}`, { text: 'x'.repeat(100_000) }));
  }
  return Y.encodeStateAsUpdate(doc);
}

async function leaveDuringLoad(board) {
  const release = board.backend.hold('load');
  const socket = await open(board, churned);
  await until(() => board.backend.callsOf('load').length || socket.closure);
  socket.ws.terminate();
  await socket.closed();
  release();
}

async function editAndLeave(board) {
  await until(async () => {
    const socket = await open(board, churned);
    socket.send(frame('update', stateWith('box')));
    return syncs(socket);
  }, 120_000);
  board.discardClients();
}

describe('overload', { concurrency: true }, () => {
  churn.test(
    '2,000 boards that come and go while saves fail leave nothing behind',
    async (first) => {
      const { redis } = churn.cluster;
      const empty = await vitalsOf(churned);
      const subscriptions = await subscriptionsOf(redis);
      await editAndLeave(first);
      await first.stores('box');
      const warm = await vitalsOf(churned);

      const boards = times(2000, () => churn.cluster.board());
      const edited = boards.filter((_, n) => n % 2 === 0);
      for (const board of edited) board.backend.faults.save = () => 503;
      const waiting = boards.entries();
      const work = async () => {
        for (const [n, board] of waiting) await (n % 2 ? leaveDuringLoad : editAndLeave)(board);
      };
      await Promise.all(times(50, work));
      await until(async () => (await churned.metric('rooms')) === 0);
      assert.ok(boards.every((board) => !board.backend.state));

      for (const board of edited) delete board.backend.faults.save;
      await until(() => edited.every((board) => board.backend.state), 120_000);
      for (const board of edited) assert.deepEqual(elementIds(board.stored()), ['box']);
      await until(
        async () => (await churned.metric('native_memory_bytes')) < empty.native + 65_536,
        120_000,
      );
      await eventually(async () => assert.equal(await subscriptionsOf(redis), subscriptions));
      const { heap } = await vitalsOf(churned);
      assert.ok(heap < warm.heap + 4 * MiB, `The heap grew from ${warm.heap} to ${heap}`);
    },
  );

  test('200 clients that retry with expired tokens reach neither the backend nor much of the log', async (board) => {
    const [ann, bob] = await Promise.all([board.join(node), board.join(node)]);
    const stormed = cluster.board();
    const token = await boardToken(stormed.id, {
      iat: nowInSeconds() - 120,
      exp: nowInSeconds() - 60,
    });
    const began = Date.now();

    for (let round = 1; round <= 10; round++) {
      const closures = Promise.all(times(200, () => stormed.socket(node, { token }).closed()));
      ann.draw('box', { x: round });
      await until(() => bob.elements.get('box')?.x === round);
      assert.deepEqual(new Set((await closures).map(({ code }) => code)), new Set([4401]));
    }

    const periods = 2 + Math.floor((Date.now() - began) / 10_000);
    assert.ok(node.logLines({ boardId: stormed.id }).length <= 20 * periods);
    assert.deepEqual(stormed.backend.calls, []);
    assert.deepEqual(await stormed.log.keys('*'), []);
  });

  test('a full board arrives over a 4 Mbit/s link, while a socket that stops reading is closed', async (board) => {
    board.backend.store(stateOfMegabytes(8));
    const slow = await open(board);
    const link = slow.ws._socket;
    link.on('data', (chunk) => {
      link.pause();
      setTimeout(() => link.resume(), chunk.length / 500);
    });
    const arrived = syncs(slow);

    const stuck = await open(board);
    stuck.ws.pause();
    for (let n = 0; n < 6; n++) stuck.send(frame('step1', bytes(0)));
    await node.logged({ boardId: board.id, reason: 'too_slow' });

    const [ann, bob] = await Promise.all([board.join(node), board.join(node)]);
    ann.draw('box');
    await bob.sees('box');
    assert.ok(await arrived);
    assert.ok(
      docOf(...slow.received('step2'))
        .getMap('elements')
        .has('79'),
    );
  });

  test('a board whose saves fail is full at its cap of unsaved log, until one works', async (board) => {
    board.backend.faults.save = () => 503;
    const ann = await board.join(node);
    for (let x = 1; x <= 30; x++) ann.draw('box', { x, text: 'x'.repeat(100_000) });
    await until(() => ann.socket.received('boardFull').length);
    assert.ok((await hitsOf(node, 'unsaved_log')) > 0);
    await ann.roundTrip();
    assert.ok(Buffer.concat(await board.log.updates()).length < 2 * MiB + 110_000);

    delete board.backend.faults.save;
    await eventually(async () => {
      await ann.leave();
      await ann.connect(node);
      assert.equal(board.stored().getMap('elements').get('box')?.x, 30);
    }, 60_000);
  });

  test('a handshake that trickles on is cut off, and an upgraded socket is not', async (board) => {
    const ann = await board.join(node);
    const tcp = connect(node.port, '127.0.0.1')
      .on('error', () => {})
      .resume();
    await once(tcp, 'connect');
    tcp.write('GET /yjs HTTP/1.1\r\nHost: localhost\r\n');
    for (let n = 0; n < 120 && !tcp.destroyed; n++) {
      tcp.write(`X-${n}: more\r\n`);
      await sleep(500);
    }
    assert.ok(tcp.destroyed);
    assert.ok((await hitsOf(node, 'handshake')) > 0);
    await ann.roundTrip();
  });
});
