import assert from 'node:assert/strict';
import { describe } from 'node:test';
import * as Y from 'yjs';
import { contentOf, docOf, reply, thread } from './support/documents.js';
import { until } from './support/eventually.js';
import { suite } from './support/suite.js';
import { drawing, wornBoard } from './support/workloads.js';

const LIMIT = 400_000;

const { cluster, test } = await suite({
  COMPACT_THRESHOLD_BYTES: 20_000,
  MAX_DOCUMENT_BYTES: LIMIT,
  ROOM_EVICT_AFTER_MS: 300,
  SAVE_DEBOUNCE_MS: 100,
});
const { a, b } = await cluster.startNodes({ a: {}, b: {} });

const STALE = { code: 4409, reason: 'The board was rebuilt while you were away' };

const generationOf = (board) => board.stored().getMap('meta').get('generation');
const rebuilt = (board) => until(() => generationOf(board));

function storeWorn(board, { shapes = 10, writes = 6000 } = {}) {
  const doc = wornBoard({ elements: drawing().slice(0, shapes), writes, people: 3 });
  doc.getMap('meta').set('grid', { show: false, snap: true, size: 40 });
  doc.getMap('files').set('image', { mimeType: 'image/png', created: 1 });
  doc.getMap('session').set('comments', new Y.Map([['note', thread('note', 'Hi 😀')]]));
  board.backend.store(Y.encodeStateAsUpdate(doc));
  return doc;
}

async function visit(board, node = a) {
  const visitor = await board.join(node);
  await visitor.leave();
  return visitor;
}

/** By the time a board that was left later has been rebuilt, this one has had its turn. */
async function assertLeftAlone(board) {
  const later = cluster.board();
  storeWorn(later);
  await visit(later);
  await rebuilt(later);
  assert.deepEqual(board.backend.callsOf('save'), []);
}

describe('compaction', { concurrency: 3 }, () => {
  test('a worn board is rebuilt to half its size, with the same content', async (board) => {
    const { clocks, meta, ...content } = contentOf(storeWorn(board));
    const sizeBefore = board.backend.state.length;
    await visit(board);

    const generation = await rebuilt(board);

    assert.match(generation, /^[0-9a-f-]{36}$/);
    assert.ok(board.backend.state.length <= sizeBefore / 2);
    const after = await board.converges(b);
    assert.deepEqual(after, { ...content, meta: { ...meta, generation }, clocks: after.clocks });
    assert.ok([...after.clocks.keys()].every((client) => !clocks.has(client)));
    assert.equal(board.backend.callsOf('save')[0].headers['x-elysion-save-reason'], 'compaction');
    const message = `Rebuilt board ${board.id}: ${sizeBefore} bytes became ${board.backend.state.length}`;
    await until(() => [a, b].some((node) => node.logLines({ message }).length));
    const counts = await Promise.all([a, b].map((n) => n.metric('document_compactions_total')));
    assert.ok(counts.some((count) => count > 0));
  });

  test('a nearly full board is rebuilt while people on two nodes draw, and keeps all that they saw', async (board) => {
    const worn = storeWorn(board);
    const elements = worn.getMap('elements');
    const shapes = [...elements];
    while (Y.encodeStateAsUpdate(worn).length < LIMIT * 0.91) {
      for (let round = 0; round < 100; round++) {
        for (const [id, shape] of shapes) elements.set(id, shape);
      }
    }
    board.backend.store(Y.encodeStateAsUpdate(worn));
    const [ann, bob] = await Promise.all([board.join(a), board.join(b)]);
    let count = 0;
    const pen = setInterval(() => {
      for (const canvas of [ann, bob]) canvas.doc.getMap('files').set(`file-${count++}`, {});
    }, 50);

    const closes = await Promise.all([ann.closed(), bob.closed()]).finally(() =>
      clearInterval(pen),
    );

    assert.deepEqual(closes, [STALE, STALE]);
    assert.ok(board.backend.state.length < LIMIT / 2);
    const [anns, bobs] = [ann, bob].map((canvas) => canvas.doc.getMap('files'));
    const seen = [...anns.keys()].filter((id) => bobs.has(id));
    assert.ok(seen.length > 1);
    const back = await board.join(b);
    assert.deepEqual(
      seen.filter((id) => !back.doc.getMap('files').has(id)),
      [],
    );
    back.draw('afterwards');
    await board.stores('afterwards');
    assert.equal(await a.metric('parked_bytes'), 0);
  });

  test('comments stay shared types, so a viewer can reply after a rebuild', async (board) => {
    storeWorn(board);
    await visit(board);
    await rebuilt(board);

    const viewer = await board.join(b, { role: 'viewer' });
    const replies = viewer.comments.get('note').get('replies');
    assert.ok(replies instanceof Y.Array && replies.get(0) instanceof Y.Map);
    replies.push([reply('Still here')]);

    assert.equal((await board.converges(a, viewer)).session.comments.note.replies.length, 2);
  });

  test('a client that was away across a rebuild gets 4409, and nothing is logged', async (board) => {
    storeWorn(board);
    const away = await visit(board);
    away.draw('offline');
    const generation = await rebuilt(board);
    const present = await board.join(b);
    const { last } = await board.log.head();

    for (const named of ['', 'another-generation', undefined]) {
      away.generation = named;
      await away.open(a);
      assert.deepEqual(await away.closed(), STALE, `With generation ${named}`);
    }

    assert.equal((await board.log.head()).last, last);
    assert.ok(!(await board.converges(a, present)).elements.offline);
    assert.equal(present.generation, generation);
    await present.leave();
    await present.connect(a);
  });

  test('an old copy is recognised after Redis has forgotten its client ids', async (board) => {
    storeWorn(board);
    const sleeper = await board.joinStock(a);
    sleeper.disconnect();
    await rebuilt(board);
    await until(async () => (await board.log.keys('retired')).length);
    await board.loadedOn(0);
    await cluster.redis.command('DEL', ...(await board.log.keys('retired')));
    const present = await board.join(b);
    for (const id of [...present.elements.keys()]) present.draw(id, { x: 12345 });
    const { clocks, elements } = await board.converges(b, present);

    const closed = new Promise((resolve) => sleeper.once('connection-close', resolve));
    sleeper.connect();

    assert.equal((await closed).code, 4409);
    const newcomer = board.canvas();
    newcomer.draw('before the first sync');
    await newcomer.connect(a);
    const drawn = await present.sees('before the first sync');
    const after = await board.converges(a, present);
    assert.deepEqual(after.elements, { ...elements, [drawn.id]: drawn });
    assert.equal(after.clocks.size, clocks.size + 1);
  });

  test('404 on loading a saved board is a failed load, and the board opens afterwards', async (board) => {
    const ann = await board.join(a);
    ann.draw('saved');
    await board.stores('saved');
    await ann.leave();
    await board.loadedOn(0);
    board.backend.faults.load = () => 404;

    assert.equal((await (await board.canvas().open(b)).closed()).code, 1011);

    delete board.backend.faults.load;
    await (await board.join(b)).sees('saved');
    const { startCause, missingSince } = await board.log.head();
    assert.deepEqual([startCause, missingSince], ['opened', undefined]);
  });

  test('410 on loading purges a board', async (board) => {
    const ann = await board.join(a);
    ann.draw('saved');
    await board.log.saved();
    await board.stores('saved');
    await ann.leave();
    await board.loadedOn(0);
    board.backend.faults.load = () => 410;

    assert.equal((await (await board.canvas().open(b)).closed()).code, 4403);

    assert.equal((await board.log.head()).deleted, '1');
  });

  test('those who join during a rebuild never mix two generations', async (board) => {
    const { elements, clocks } = contentOf(storeWorn(board));
    const release = board.backend.hold('save');
    const away = await visit(board);
    await until(() => board.backend.callsOf('save').length);

    away.draw('offline');
    const [fresh] = await Promise.all([board.canvas().open(b), away.open(a)]);
    release();

    await fresh.synced();
    await away.handled();
    const after = await board.converges(a, fresh);
    if (generationOf(board)) {
      assert.deepEqual(away.socket.closure, STALE);
      assert.deepEqual(after.elements, elements);
      assert.ok([...after.clocks.keys()].every((client) => !clocks.has(client)));
    } else {
      assert.deepEqual(after, contentOf(away.doc));
    }
  });

  test('a save from elsewhere during a rebuild is kept', async (board) => {
    const elsewhere = storeWorn(board);
    elsewhere.getMap('files').set('theirs', { mimeType: 'image/png', created: 2 });
    board.backend.faults.save = () => {
      delete board.backend.faults.save;
      board.backend.store(Y.encodeStateAsUpdate(elsewhere));
    };
    await visit(board);
    await until(() => board.backend.callsOf('save')[0]?.status === 409);

    assert.ok((await board.join(b)).doc.getMap('files').has('theirs'));
    assert.ok(board.stored().getMap('files').has('theirs'));
  });

  test('a socket without presence on another node holds off the rebuild', async (board) => {
    storeWorn(board);
    const lurker = await board.join(b, { silent: true });
    await visit(board, a);
    await board.loadedOn(1);
    await assertLeftAlone(board);

    await lurker.leave();
    await rebuilt(board);
  });

  for (const [what, wear] of Object.entries({
    'under the threshold': { shapes: 1, writes: 1000 },
    'that would not halve': { shapes: 200, writes: 100 },
  })) {
    test(`a board ${what} is left alone`, async (board) => {
      storeWorn(board, wear);
      await visit(board);
      await board.loadedOn(0);
      await assertLeftAlone(board);
    });
  }

  test('a generation that the board does not have is 4409, and an empty one is none', async (board) => {
    const ann = await visit(board);
    assert.equal(ann.generation, '');
    await (await ann.connect(a)).leave();

    ann.generation = 'unknown';
    assert.deepEqual(await (await ann.open(a)).closed(), STALE);
  });

  test('an editor cannot change the generation', async (board) => {
    const ann = await board.join(a);
    ann.doc.getMap('meta').set('generation', 'mine');

    assert.equal((await ann.closed()).code, 4409);
    assert.deepEqual(await board.converges(b), contentOf(docOf()));
  });
});
