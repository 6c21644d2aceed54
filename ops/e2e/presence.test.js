import assert from 'node:assert/strict';
import { describe } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeAwarenessStates } from 'y-protocols/awareness';
import { eventually, until } from './support/eventually.js';
import { awarenessUpdate, frame } from './support/frames.js';
import { suite } from './support/suite.js';

const { cluster, test } = await suite({ PING_INTERVAL_MS: 5000 });
const { redis } = cluster;
const { a, b } = await cluster.startNodes({ a: {}, b: {} });

/** Clients drop a silent peer by themselves after 30 s, which must not pass for the server's work. */
const PROMPTLY_MS = 15_000;

const hashOf = (board) => `elysion:presence:state:${board.id}`;
const recordOf = (board, { doc }) => redis.command('HGET', hashOf(board), `${doc.clientID}`);
const appears = (person, to) => until(() => to.presenceOf(person), PROMPTLY_MS);
const disappears = (person, to) => until(() => !to.presenceOf(person), PROMPTLY_MS);

async function moves(person, x, ...witnesses) {
  person.awareness.setLocalStateField('pointer', { x, y: 0 });
  for (const to of witnesses) await until(() => to.presenceOf(person)?.pointer?.x === x);
}

/** Stock clients that never renew their states, so that only the server can make them seen. */
async function idlePeople(board, ...nodes) {
  const people = await Promise.all(nodes.map((node) => board.joinStock(node)));
  for (const { awareness, doc } of people) {
    clearInterval(awareness._checkInterval);
    awareness.setLocalState({ name: doc.clientID });
  }
  await allSeeEachOther(people);
  return people;
}

const allSeeEachOther = (people) =>
  eventually(() => {
    const all = new Map(people.map(({ doc }) => [doc.clientID, { name: doc.clientID }]));
    for (const { awareness } of people) assert.deepEqual(awareness.getStates(), all);
  }, PROMPTLY_MS);

function reconnect(provider, node) {
  provider.disconnect();
  provider.serverUrl = node.wsUrl;
  provider.connect();
}

describe('presence', { concurrency: true }, () => {
  test('a cursor reaches both nodes, and never the log', async (board) => {
    const [ann, near, far] = await Promise.all([a, a, b].map((node) => board.join(node)));
    await moves(ann, 7, near, far);
    await moves(far, 8, ann, near);
    assert.equal((await board.log.head()).last, 0);
  });

  test('a lone client hears its own presence, so the stock client stays', async (board) => {
    const ann = await board.join(a);
    await until(() => ann.socket.received('awareness').length);
  });

  test('a late joiner gets those who are present, on a node new to the board too', async (board) => {
    const ann = await board.join(a);
    await until(() => recordOf(board, ann));
    // From here on she says nothing new.
    clearInterval(ann.awareness._checkInterval);

    assert.ok((await board.join(a)).presenceOf(ann));
    await appears(ann, await board.join(b));
    assert.match(await recordOf(board, ann), /^\d{13}:[A-Za-z0-9+/]+=*$/);
    const secondsLeft = await redis.command('TTL', hashOf(board));
    assert.ok(secondsLeft > 86_000 && secondsLeft <= 86_400, `${secondsLeft} s`);
  });

  test('people who join at the same moment on two nodes all see each other', async (board) => {
    const people = await Promise.all([a, b, a, b, a, b].map((node) => board.join(node)));
    await until(() => people.every(({ awareness }) => awareness.getStates().size === 6), 10_000);
  });

  test('the cursor of a killed socket disappears everywhere', async (board) => {
    const [ann, near, far] = await Promise.all([a, a, b].map((node) => board.join(node)));
    await moves(ann, 1, near, far);

    ann.discard();

    await Promise.all([disappears(ann, near), disappears(ann, far)]);
    await eventually(async () => assert.equal(await recordOf(board, ann), null));
  });

  test('a socket that answers no ping is dropped, with its cursor', async (board) => {
    const bob = await board.join(b);
    const ann = await board.canvas().connect(a, { autoPong: false });
    await appears(ann, bob);

    await ann.closed();
    await disappears(ann, bob);
    assert.ok(bob.socket.isOpen);
  });

  test('someone who rejoined elsewhere stays when the old socket is noticed', async (board) => {
    const [ann, near, far] = await Promise.all([a, a, b].map((node) => board.join(node)));
    await moves(ann, 1, near, far);
    const stale = ann.socket;
    stale.ws.removeAllListeners('message');
    await ann.connect(b);
    await moves(ann, 2, near, far);

    stale.ws.terminate();
    await a.logged({ message: 'WebSocket connection closed', boardId: board.id });
    await moves(near, 3, far);

    for (const to of [near, far, await board.join(a)]) await appears(ann, to);
  });

  test('whoever reconnects sees idle people again, and is seen, on any node', async (board) => {
    const people = await idlePeople(board, a, a, a);
    const [ann, bob] = people;

    for (const [person, node] of [
      [ann, a],
      [ann, b],
      [bob, b],
      [ann, a],
      [ann, a],
    ]) {
      reconnect(person, node);
      await allSeeEachOther(people);
    }
  });

  test('idle people see each other after all have moved to a node new to the board', async (board) => {
    const people = await idlePeople(board, a, a);
    for (let round = 0; round < 3; round++) {
      reconnect(people[0], a);
      await allSeeEachOther(people);
    }
    for (const person of people) person.disconnect();
    await until(async () => !(await redis.command('EXISTS', hashOf(board))));

    for (const person of people) reconnect(person, b);

    await allSeeEachOther(people);
  });

  test('an idle canvas, which echoes nothing, is seen after every reconnect of another', async (board) => {
    const [idle, ann] = await Promise.all([board.join(a), board.join(b)]);
    clearInterval(idle.awareness._checkInterval);
    await appears(idle, ann);

    for (const node of [a, b, b]) {
      await ann.leave();
      removeAwarenessStates(ann.awareness, [idle.doc.clientID], 'closed');
      await ann.connect(node);
      await appears(idle, ann);
    }
    await moves(idle, 1, ann);
  });

  test('presence about someone else’s client id is ignored, not punished', async (board) => {
    const [ann, bob, witness] = await Promise.all([a, a, b].map((node) => board.join(node)));
    await moves(ann, 1, bob, witness);

    bob.socket.send(frame('awareness', awarenessUpdate(ann.doc.clientID, 1000, null)));
    bob.socket.send(frame('awareness', awarenessUpdate(ann.doc.clientID, 1001, { user: 'fake' })));
    await moves(bob, 2, witness);

    assert.equal(witness.presenceOf(ann).user.id, ann.user);
    await moves(ann, 3, witness);
  });

  test('entries that are too old or have no time are deleted, not sent', async (board) => {
    const entry = (id) => Buffer.from(awarenessUpdate(id, 1, { id })).toString('base64');
    const entries = { 1: `${Date.now()}:${entry(1)}`, 2: `${Date.now() - 31_000}:${entry(2)}` };
    await redis.command('HSET', hashOf(board), ...Object.entries(entries).flat(), '3', entry(3));

    const late = await board.join(a, { silent: true });

    await until(() => late.awareness.getStates().size);
    assert.deepEqual([...late.awareness.getStates().keys()], [1]);
    await eventually(async () =>
      assert.deepEqual(await redis.command('HKEYS', hashOf(board)), ['1']),
    );
  });
});

test('on busy nodes, drags converge and the hash learns where each cursor came to rest', async (board) => {
  const people = await Promise.all([a, b, a, b, a, b].map((node) => board.join(node)));
  const STEPS = 300;
  for (let x = 1; x <= STEPS; x++) {
    for (const person of people) {
      person.draw(`${person.doc.clientID}`, { x });
      person.awareness.setLocalStateField('pointer', { x, y: 0 });
    }
    await sleep(8);
  }
  for (const person of people) clearInterval(person.awareness._checkInterval);

  await board.converges(a, ...people);
  for (const person of people) {
    await until(
      () => people.at(-1) === person || people.at(-1).presenceOf(person).pointer.x === STEPS,
    );
    await until(async () =>
      atob((await recordOf(board, person)).slice(14)).includes(`"x":${STEPS}`),
    );
  }
});

test('whoever joins a large board during a drag has all that came before at sync step 2', async (board) => {
  const ann = await board.join(a);
  ann.draw('large', { text: 'x'.repeat(500_000) });
  for (let x = 1; x <= 10; x++) {
    ann.draw('box', { x });
    await ann.roundTrip();
    const joiner = await board.join(a);
    assert.equal(joiner.elements.get('box').x, x);
    assert.equal(joiner.elements.get('large').text.length, 500_000);
  }
});
