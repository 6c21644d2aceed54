import assert from 'node:assert/strict';
import { describe } from 'node:test';
import { contentOf, stateWith } from './support/documents.js';
import { frame } from './support/frames.js';
import { suite } from './support/suite.js';
import { boardToken } from './support/tokens.js';
import { smallQuickJvm } from './support/vitals.js';

const { cluster, test } = await suite({ ...smallQuickJvm, MEMBERSHIP_RECHECK_MS: 0 });
const { node } = await cluster.startNodes({ node: {} });

/** Sends each message on a socket of its own, while a bystander keeps the board open. */
async function assertRefused(board, messages, code = 1007) {
  board.backend.store(stateWith('box'));
  const bystander = await board.join(node);
  const before = contentOf(bystander.doc);

  await Promise.all(
    messages.map(async (message) => {
      const socket = await board.socket(node, { token: await boardToken(board.id) }).opened();
      socket.send(message);
      const closure = await socket.closed();
      assert.equal(closure.code, code, `After ${Buffer.from(message).toString('hex')}`);
      assert.notEqual(closure.reason, '');
    }),
  );

  assert.deepEqual(contentOf((await bystander.roundTrip()).doc), before);
  assert.deepEqual(contentOf((await board.join(node)).doc), before);
  assert.equal((await board.log.head()).last, 0);
}

const truncationsOf = (bytes) => Array.from(bytes, (_, length) => bytes.subarray(0, length));

describe('bad input', { concurrency: 2 }, () => {
  test('every truncation of an update closes its socket and changes nothing', async (board) => {
    const messages = truncationsOf(stateWith('new')).map((update) => frame('update', update));
    await assertRefused(board, messages);
  });

  test('every truncation of a frame closes its socket and changes nothing', async (board) => {
    await assertRefused(board, truncationsOf(frame('update', stateWith('new'))));
  });

  test('an overstated length closes its socket and changes nothing', async (board) => {
    const huge = [0xff, 0xff, 0xff, 0xff, 0x07];
    const textAtClockZero = [1, 1, 7, 0, 4, 1, 1, ...Buffer.from('t')];
    await assertRefused(board, [
      frame('update', Uint8Array.of(...textAtClockZero, ...huge, ...Buffer.from('hi'), 0)),
      frame('step2', Uint8Array.of(...huge, 1, 7, 0)),
      frame('step1', Uint8Array.of(...huge, 7, 1)),
      frame('awareness', Uint8Array.of(1, 7, 1, ...huge)),
      Uint8Array.of(0, 2, ...huge, 0, 0),
    ]);
  });

  test('a text frame closes its socket with 1003', async (board) => {
    await assertRefused(board, ['hello'], 1003);
  });

  test('a message of an unknown type is ignored', async (board) => {
    const ann = await board.join(node);
    ann.socket.send(Uint8Array.of(99, 1, 2, 3));
    ann.draw('box');
    await board.stores('box');
    assert.ok(ann.socket.isOpen);
  });
});
