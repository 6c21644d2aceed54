import assert from 'node:assert/strict';
import { describe } from 'node:test';
import * as Y from 'yjs';
import { slowSaves } from './support/backend.js';
import { elementIds, stateWith } from './support/documents.js';
import { eventually, until } from './support/eventually.js';
import { suite } from './support/suite.js';

const { cluster, test } = await suite({ SAVE_DEBOUNCE_MS: 300, SAVE_MAX_WAIT_MS: 1000 });
const { redis } = cluster;
const link = await cluster.proxy();
const { a, b } = await cluster.startNodes({ a: {}, b: { REDIS_URL: link.url } });

const recovered = () =>
  eventually(async () => {
    for (const node of [a, b]) assert.equal(await node.metric('degraded_boards'), 0);
  });

async function editThroughOutage(board, begin, end) {
  const people = await Promise.all([a, a, b, b].map((node) => board.join(node)));
  const [ann, nearAnn, bob, nearBob] = people;
  ann.draw('before');
  await bob.sees('before');

  await begin();
  try {
    ann.draw('on-a');
    bob.draw('on-b');
    await Promise.all([nearAnn.sees('on-a'), nearBob.sees('on-b')]);
    await Promise.all([board.stores('on-a'), board.stores('on-b')]);
    assert.ok((await b.metric('degraded_boards')) > 0);
    ann.draw('last-on-a');
    bob.draw('last-on-b');
  } finally {
    await end();
  }

  await Promise.all([ann.sees('last-on-b'), bob.sees('last-on-a')]);
  await recovered();
  bob.draw('after');
  await ann.sees('after');
  const { elements } = await board.converges(a, ...people);
  assert.equal(Object.keys(elements).length, 6);
  assert.ok(people.every((person) => person.socket.isOpen));
}

describe('outages of Redis', () => {
  test('editing and saving go on while Redis is frozen, and the board converges', async (board) => {
    await editThroughOutage(
      board,
      () => redis.freeze(),
      () => redis.thaw(),
    );
    await board.historyAgrees(a);
  });

  test('editing and saving go on while one node is cut off, and the board converges', (board) =>
    editThroughOutage(
      board,
      () => link.cut(),
      () => link.heal(),
    ));

  test('editing and saving go on without Redis, and converge when it returns empty', async (board) => {
    await editThroughOutage(
      board,
      () => redis.kill(),
      () => redis.start(),
    );
    await board.historyAgrees(a);
  });

  test('editing and saving go on while Redis is out of memory, and the board converges', (board) =>
    editThroughOutage(
      board,
      () => redis.setFull(true),
      () => redis.setFull(false),
    ));

  test('unsaved edits survive a flush under live connections', async (board) => {
    const [ann, bob] = await Promise.all([board.join(a), board.join(b)]);
    board.backend.faults.save = () => 503;
    ann.draw('before');
    await bob.sees('before');

    await redis.command('FLUSHALL');
    bob.draw('after');
    await ann.sees('after');
    delete board.backend.faults.save;

    const { elements } = await board.converges(a, ann, bob);
    assert.deepEqual(Object.keys(elements).sort(), ['after', 'before']);
  });

  test('a full Redis gets its memory back, even if someone else saved meanwhile', async (board) => {
    const ann = await board.join(a);
    const release = board.backend.hold('save');
    ann.draw('logged');
    await until(() => board.backend.callsOf('save').length);
    await redis.setFull(true);
    try {
      board.backend.store(stateWith('theirs'));
      release();

      await board.stores('logged');
      await eventually(async () => assert.deepEqual(await board.log.entries(), []));
    } finally {
      await redis.setFull(false);
    }
    await board.converges(a, ann);
  });

  test('an append whose reply is lost is logged once', async (board) => {
    const [ann, bob, nearBob] = await Promise.all([a, b, b].map((node) => board.join(node)));
    board.backend.faults.save = () => 503;
    link.dropRepliesFrom('unanswered');
    bob.draw('box', { text: 'unanswered' });
    await ann.sees('box');
    link.cut();
    link.heal();

    await nearBob.sees('box');
    bob.draw('next');
    await ann.sees('next');
    assert.equal((await board.log.head()).last, 2);
    delete board.backend.faults.save;
    await recovered();
  });

  test('a node without Redis has at most 16 saves under way', async () => {
    const boards = Array.from({ length: 24 }, () => cluster.board());
    link.cut();
    try {
      const people = await Promise.all(boards.map((board) => board.join(b)));
      const mostAtOnce = slowSaves(boards);
      for (const person of people) person.draw('box');

      await Promise.all(boards.map((board) => board.stores('box')));
      assert.ok(mostAtOnce() <= 16, `${mostAtOnce()} at once`);
    } finally {
      link.heal();
      cluster.discardClients();
    }
    await recovered();
  });

  test('joining, cursors and the backend’s calls work while Redis is frozen', async (board) => {
    board.backend.store(stateWith('stored'));
    redis.freeze();
    try {
      const [ann, bob] = await Promise.all([board.join(a), board.join(a)]);
      assert.deepEqual(elementIds(ann.doc), ['stored']);
      await until(() => bob.presenceOf(ann));

      assert.equal(await a.call(board.id, 'voting', { event: 'clear', voting: null }), 204);
      await until(() => bob.notices('voting').length);
      assert.equal((await a.get('/health')).status, 200);
    } finally {
      redis.thaw();
    }
    await recovered();
  });

  test('whoever passes on another person’s edits does not become their author', async (board) => {
    const [ann, bob] = [board.canvas(), board.canvas()];
    bob.draw('by-bob');
    Y.applyUpdate(ann.doc, Y.encodeStateAsUpdate(bob.doc));
    await ann.connect(a);
    await board.stores('by-bob');

    await bob.connect(b);

    await until(() => ann.presenceOf(bob));
  });
});
