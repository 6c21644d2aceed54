import assert from 'node:assert/strict';
import { describe } from 'node:test';
import { applyAwarenessUpdate } from 'y-protocols/awareness';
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
import { parseFrame } from './support/frames.js';
import { OriginalPeer } from './support/original-peer.js';
import { suite } from './support/suite.js';
import { drag, drawing, wornBoard } from './support/workloads.js';

const { cluster, test } = await suite({
  SAVE_DEBOUNCE_MS: 200,
  COMPACT_THRESHOLD_BYTES: 20_000,
  ROOM_EVICT_AFTER_MS: 300,
});
const { node } = await cluster.startNodes({ node: {} });

const original = (board, doc) => new OriginalPeer(cluster.redis, board.id, doc).follow();
const worn = () =>
  Y.encodeStateAsUpdate(wornBoard({ elements: drawing().slice(0, 10), writes: 6000, people: 3 }));

/** Joins, and waits for the node's hello. What is published before that may not reach it. */
async function joinAndHearHello(board, options) {
  let hasSaidHello = false;
  await cluster.redis.subscribe(`elysion:doc:${board.id}`, (json) => {
    hasSaidHello ||= json.includes('"hello"');
  });
  const person = await board.join(node, options);
  await until(() => hasSaidHello);
  return person;
}

async function compact(board) {
  board.backend.store(worn());
  await (await board.join(node)).leave();
  await until(() => board.stored().getMap('meta').get('generation'));
}

describe('beside the Node.js service', { concurrency: 4 }, () => {
  test('edits travel both ways, and we store theirs too', async (board) => {
    const [peer, ann] = await Promise.all([original(board), board.join(node)]);
    ann.draw('ours');
    peer.elements.set('theirs', element('theirs'));

    await ann.sees('theirs');
    await board.converges(node, ann, peer);
    assert.deepEqual(elementIds(peer.doc), ['ours', 'theirs']);
  });

  test('a node that opens a board says hello, and gets their unsaved edits', async (board) => {
    const peer = await original(board, docOf(stateWith('unsaved')));
    await (await board.join(node)).sees('unsaved');
    assert.equal(peer.heardOf('hello').length, 1);
  });

  test('their hello is answered with an update and a hello-ack', async (board) => {
    board.backend.store(stateWith('ours'));
    const ann = await joinAndHearHello(board, { silent: true });
    const peer = await original(board, docOf(stateWith('theirs')));

    await ann.sees('theirs');
    await board.converges(node, ann, peer);
    const answers = peer.heard.map(({ type }) => type).filter((type) => type !== 'hello');
    assert.deepEqual(answers.slice(0, 2), ['update', 'hello-ack']);
  });

  test('a gap in their updates is answered with hello', async (board) => {
    const ann = await joinAndHearHello(board);
    const peer = await original(board);
    peer.elements.set('first', element('first'));
    await ann.sees('first');
    await until(() => peer.heardOf('hello-ack').length);
    await board.converges(node, ann, peer);

    peer.changeUnheard(() => peer.elements.set('lost', element('lost')));
    peer.elements.set('last', element('last'));

    await ann.sees('lost');
    await board.converges(node, ann, peer);
  });

  test('pending data in their answer to hello does not hold back the rest', async (board) => {
    const doc = docOf(stateWith('theirs'));
    givePendingData(doc, (other, step) => other.getMap('files').set(`${step}`, {}));
    await original(board, doc);

    await (await board.join(node)).sees('theirs');
  });

  test('cursors travel both ways, in the snapshot and live', async (board) => {
    const peer = await original(board);
    await peer.announce(42, 1, { user: 'early' });
    const ann = await board.join(node);
    const theirs = () => ann.awareness.getStates().get(42);
    assert.equal((await until(theirs)).user, 'early');

    await peer.announce(42, 2, { user: 'live' });
    await until(() => theirs().user === 'live');
    await peer.announce(42, 3, null);
    await until(() => !theirs(), 15_000);

    const { kind, payload } = parseFrame(await until(() => peer.heardOf(undefined)[0]));
    assert.equal(kind, 'awareness');
    const theirClient = board.canvas();
    applyAwarenessUpdate(theirClient.awareness, payload);
    assert.equal(theirClient.presenceOf(ann).user.id, ann.user);
  });

  test('votings and restores are announced both ways', async (board) => {
    const ann = await joinAndHearHello(board);
    const peer = await original(board);
    const restore = { snapshotId: board.id, by: 'Ann', at: '2026-10-10T09:30:00Z' };
    board.backend.snapshots.set(restore.snapshotId, stateWith('box'));

    for (const [type, route, notice] of [
      ['voting', 'voting', { event: 'clear', voting: null }],
      ['restored', 'restore', restore],
    ]) {
      await peer.publish(type, Buffer.from(JSON.stringify(notice)));
      assert.deepEqual(await until(() => ann.notices(type)[0]), notice);
      assert.equal(await node.call(board.id, route, notice), 204);
      assert.deepEqual(JSON.parse(await until(() => peer.heardOf(type)[0])), notice);
    }
  });

  test('junk on a board’s channels harms nothing', async (board) => {
    const ann = await joinAndHearHello(board);
    const badEnvelopes = [
      null,
      {},
      { from: 'x', type: 'new', data: '' },
      { from: 'x', data: 'AQ==' },
      { from: 'x', type: 'update', data: '////' },
    ];
    for (const channel of ['doc', 'presence']) {
      for (const junk of ['junk', ...badEnvelopes.map((envelope) => JSON.stringify(envelope))]) {
        await cluster.redis.command('PUBLISH', `elysion:${channel}:${board.id}`, junk);
      }
    }

    const peer = await original(board, docOf(stateWith('theirs')));

    await ann.sees('theirs');
    await board.converges(node, ann, peer);
  });

  test('history from before a rebuild is not taken from the relay', async (board) => {
    await compact(board);
    const ann = await joinAndHearHello(board);
    const before = contentOf(ann.doc);
    const stale = await original(board, docOf(worn()));
    drag(stale.elements, drawing()[0].id, 5, 5);
    await stale.publish('update', worn());
    await stale.publish('voting', Buffer.from('{"event":"clear","voting":null}'));
    await until(() => ann.notices('voting').length);

    assert.deepEqual(await board.converges(node, ann), before);
    await until(() => stale.heardOf('reset').length);
  });

  test('a rebuild is announced with reset', async (board) => {
    const envelopes = [];
    await cluster.redis.subscribe(`elysion:doc:${board.id}`, (json) =>
      envelopes.push(JSON.parse(json)),
    );
    await compact(board);
    assert.equal((await until(() => envelopes.find(({ type }) => type === 'reset'))).data, '');
  });

  test('a board that they have served is not rebuilt', async (board) => {
    board.backend.store(worn());
    const [peer, ann] = await Promise.all([original(board), board.join(node)]);
    peer.elements.set('theirs', element('theirs'));
    await board.stores('theirs');
    await ann.leave();
    await board.loadedOn(1);

    await compact(cluster.board());
    assert.equal(board.stored().getMap('meta').get('generation'), undefined);
  });
});
