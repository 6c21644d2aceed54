// Clients whose copies hold something that the server cannot take. Their other edits must arrive.
import assert from 'node:assert/strict';
import { after, describe } from 'node:test';
import { readVarString } from 'lib0/decoding';
import WebSocket from 'ws';
import { WebsocketProvider } from 'y-websocket';
import * as Y from 'yjs';
import { docOf, element, givePendingData, thread } from './support/documents.js';
import { until } from './support/eventually.js';
import { frame } from './support/frames.js';
import { suite } from './support/suite.js';
import { boardToken } from './support/tokens.js';
import { MiB } from './support/vitals.js';

const { cluster, test } = await suite({ PLAIN_DOCS: true, SAVE_DEBOUNCE_MS: 100 });
const { node } = await cluster.startNodes({ node: {} });

const tabs = [];
after(() => {
  for (const { provider } of tabs) {
    provider.destroy();
    provider.awareness.destroy();
  }
});

/** The stock client on /docs, with its save states and closes. */
async function open(name, doc = new Y.Doc()) {
  const provider = new WebsocketProvider(`${node.wsUrl}/docs`, name, doc, {
    params: { token: await boardToken(name, { jti: undefined }), status: '1' },
    disableBc: true,
    WebSocketPolyfill: WebSocket,
  });
  const tab = { provider, doc, text: doc.getText('text'), states: [], closes: [] };
  provider.messageHandlers[7] = (_encoder, decoder) =>
    tab.states.push(JSON.parse(readVarString(decoder)).status);
  provider.on('connection-close', (event) => event && tab.closes.push(event.code));
  tabs.push(tab);
  await until(() => provider.synced);
  return tab;
}

const shows = (tab, status) => until(() => tab.states.at(-1) === status);
const reads = (tab, text) => until(() => `${tab.text}` === text);

describe('pending data', { concurrency: 3 }, () => {
  test('offline edits, deletions and later edits of its holder arrive on /docs', async ({ id }) => {
    const bob = await open(id);
    bob.text.insert(0, 'Hello, cruel world');
    const doc = docOf(Y.encodeStateAsUpdate(bob.doc));
    givePendingData(doc, (other, step) => other.getArray('cells').push([step]));
    doc.getText('text').delete(7, 6);
    doc.getText('text').insert(12, '!');

    const ann = await open(id, doc);

    await reads(bob, 'Hello, world!');
    ann.text.insert(0, '¡');
    await reads(bob, '¡Hello, world!');
    await shows(ann, 'saved');
    assert.deepEqual(bob.doc.getArray('cells').toJSON(), [1]);
    assert.equal(bob.doc.store.pendingStructs, null);
    assert.deepEqual(ann.closes, []);
  });

  test('an editor and a viewer who hold it can write on /yjs', async (board) => {
    const bob = await board.join(node);
    bob.session.set('comments', new Y.Map());
    const ann = board.canvas();
    givePendingData(ann.doc, (other, step) => other.getMap('files').set(`${step}`, {}));
    ann.draw('offline');
    await ann.connect(node);
    await Promise.all([bob.sees('offline'), until(() => ann.comments)]);

    const viewer = board.canvas({ role: 'viewer' });
    Y.applyUpdate(viewer.doc, Y.encodeStateAsUpdate(ann.doc));
    assert.ok(viewer.doc.store.pendingStructs);
    viewer.comments.set('note', thread('note', 'Hi'));
    await viewer.connect(node);

    await until(() => bob.comments.get('note'));
    assert.deepEqual([...bob.doc.getMap('files').keys()], ['1']);
  });

  test('a socket is closed when its sync reply does not fill the gap before its edit', async (board) => {
    const [ann, writer] = [await board.join(node), new Y.Doc()];
    writer.getMap('elements').set('lost', element('lost'));
    const before = Y.encodeStateVector(writer);
    writer.getMap('elements').set('stuck', element('stuck'));

    ann.socket.send(frame('update', Y.encodeStateAsUpdate(writer, before)));

    assert.deepEqual(await ann.closed(), {
      code: 1013,
      reason: 'A change depends on others that did not arrive',
    });
  });
});

describe('size', () => {
  test('a paste that was too large shows as an error, and undoing it recovers the tab', async ({
    id,
  }) => {
    const [ann, bob] = [await open(id), await open(id)];
    const undo = new Y.UndoManager(ann.text);
    await shows(ann, 'saved');

    ann.text.insert(0, 'x'.repeat(9 * MiB));
    await until(() => ann.closes.length);
    assert.deepEqual([ann.closes, ann.states.at(-1)], [[4413], 'error']);

    undo.undo();
    ann.text.insert(0, 'Short');
    ann.provider.connect();
    await reads(bob, 'Short');
    await shows(ann, 'saved');
    assert.deepEqual(ann.closes, [4413]);
  });

  test('a message that is too large to be read shows as an error too', async ({ id }) => {
    const ann = await open(id);
    await shows(ann, 'saved');

    ann.text.insert(0, 'x'.repeat(17 * MiB));

    await until(() => ann.closes.length);
    assert.deepEqual([ann.closes, ann.states.at(-1)], [[4413], 'error']);
  });

  test('an edit has the room that it frees itself', async ({ id }) => {
    const ann = await open(id);
    ann.text.insert(0, 'a'.repeat(5 * MiB));
    const replacement = 'b'.repeat(5 * MiB);

    ann.doc.transact(() => {
      ann.text.delete(0, ann.text.length);
      ann.text.insert(0, replacement);
    });

    await reads(await open(id), replacement);
    assert.deepEqual(ann.closes, []);
  });

  test('an undone element that was too large does not keep a canvas out', async (board) => {
    const [ann, bob] = [await board.join(node), await board.join(node)];
    const undo = new Y.UndoManager(ann.elements);
    ann.draw('huge', { text: 'x'.repeat(3 * MiB) });
    assert.equal((await ann.closed()).code, 1009);

    undo.undo();
    ann.draw('small');
    await ann.connect(node);

    await bob.sees('small');
  });
});
