import assert from 'node:assert/strict';
import * as Y from 'yjs';
import { consoleApi, operatorToken } from './support/console.js';
import { docOf, element, elementIds, thread } from './support/documents.js';
import { eventually, until } from './support/eventually.js';
import { frame } from './support/frames.js';
import { suite } from './support/suite.js';
import { secrets } from './support/tokens.js';
import { hitsOf, smallQuickJvm } from './support/vitals.js';

const { cluster, test } = await suite({
  ...smallQuickJvm,
  SAVE_DEBOUNCE_MS: 200,
  SAVE_MAX_WAIT_MS: 500,
});
const { node } = await cluster.startNodes({ node: {} });

const MiB = 1 << 20;
const TOO_LARGE = { code: 1009, reason: 'That change is too large' };

const filler = (bytes) => ({ text: 'x'.repeat(bytes) });
const refusals = (reason) => node.metric(`document_updates_refused_total{reason="${reason}"}`);

function docOfSize(bytes) {
  const doc = docOf();
  doc.getMap('session').set('comments', new Y.Map());
  for (let n = 0; n < bytes / 100_000; n++) {
    doc.getMap('elements').set(`shape-${n}`, element(`shape-${n}`, filler(100_000)));
  }
  return doc;
}

test('a 3 MiB update is closed with 1009, also when a reconnect brings it again', async (board) => {
  const ann = await board.join(node);
  const before = await refusals('update');
  ann.draw('huge', filler(3 * MiB));
  assert.deepEqual(await ann.closed(), TOO_LARGE);
  assert.equal(await refusals('update'), before + 1);

  await ann.open(node);
  await ann.closed();

  assert.deepEqual(elementIds((await board.join(node)).doc), []);
  assert.equal((await board.log.head()).last, 0);
});

test('an editor’s sync step 2 may be larger than any one update', async (board) => {
  const [ann, bob] = await Promise.all([
    board.join(node, { doc: docOfSize(5 * MiB) }),
    board.join(node),
  ]);
  await bob.sees('shape-0');
  await board.converges(node, ann, bob);
});

test('a message over 16 MiB is closed with 1009', async (board) => {
  const ann = await board.join(node);
  ann.socket.send(frame('step2', new Uint8Array(16 * MiB + 1)));
  assert.equal((await ann.closed()).code, 1009);
});

test('a full board says so, and goes on with what still fits', async (board) => {
  board.backend.store(Y.encodeStateAsUpdate(docOfSize(7.5 * MiB)));
  const [ann, bob] = await Promise.all([board.join(node), board.join(node)]);
  const viewer = await board.join(node, { role: 'viewer' });
  const before = await refusals('document');

  ann.draw('too-much', filler(MiB));
  await until(() => ann.socket.received('boardFull').length);
  assert.deepEqual(ann.socket.received('boardFull'), [undefined]);
  assert.equal(await refusals('document'), before + 1);

  ann.draw('stuck-behind-it');
  await until(() => ann.socket.received('boardFull').length > 1);
  ann.awareness.setLocalStateField('pointer', { x: 1, y: 2 });
  await until(() => bob.presenceOf(ann)?.pointer);
  viewer.comments.set('note', thread('note', 'Full?'));
  bob.draw('small');

  const { elements, session } = await board.converges(node, bob, viewer);
  assert.ok(session.comments.note && elements.small);
  assert.ok(!elements['too-much']);
  await ann.sees('small');
});

test('a socket that stops reading is closed, while the others go on', async (board) => {
  const [ann, bob, stuck] = await Promise.all([1, 2, 3].map(() => board.join(node)));
  const closed = { message: 'WebSocket connection closed', userId: stuck.user, boardId: board.id };
  stuck.socket.ws.pause();

  let megabytes = 0;
  while (megabytes < 64 && node.logLines(closed).length === 0) {
    ann.draw('box', { x: ++megabytes, ...filler(MiB) });
    await until(() => bob.elements.get('box')?.x === megabytes);
  }
  stuck.socket.ws.resume();

  await stuck.closed();
  assert.ok(stuck.socket.received('update').length < megabytes);
});

test('oversized headers and addresses are refused, and counted', async () => {
  const before = await hitsOf(node, 'request_size');

  assert.equal((await node.get('/health', { cookie: 'x'.repeat(40_000) })).status, 431);
  assert.equal((await node.get(`/health?${'x'.repeat(40_000)}`)).status, 414);

  await eventually(async () => assert.equal(await hitsOf(node, 'request_size'), before + 2));
});

test('the console says so when an unsaved log is too large for it to read', async (board) => {
  const { WS_TOKEN_SECRET } = secrets;
  const api = consoleApi(node.consoleUrl, await operatorToken({ WS_TOKEN_SECRET }));
  const ann = await board.join(node);
  board.backend.faults.save = () => 503;
  for (let n = 0; n < 36; n++) ann.draw('large', { text: `${n}`.padEnd(MiB) });
  await ann.roundTrip();

  const extent = await api.get('history', { board: `yjs/${board.id}` });

  assert.ok(extent.last < 36);
  assert.match(extent.gaps.at(-1).reason, /more memory than this process has/);
});
