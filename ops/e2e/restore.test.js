import assert from 'node:assert/strict';
import * as Y14 from '@y/y';
import WebSocket from 'ws';
import { WebsocketProvider } from 'y-websocket';
import * as Y from 'yjs';
import { BoardLog } from './support/board-log.js';
import { Cli } from './support/cli.js';
import { consoleApi, operatorToken } from './support/console.js';
import { eventually, until } from './support/eventually.js';
import { suite } from './support/suite.js';
import { commentOn, rangeOf, tiptapOn } from './support/tiptap.js';
import { boardToken } from './support/tokens.js';

const OPS_TOKEN_SECRET = 'a key that only the operators have';
const { cluster, test } = await suite({ PLAIN_DOCS: true, OPS_TOKEN_SECRET });
const { a } = await cluster.startNodes({ a: {} });
const api = consoleApi(a.consoleUrl, await operatorToken({ OPS_TOKEN_SECRET }));
const cli = new Cli(a.settings);

/** A plain document, as its users and its operator reach it. */
class PlainDocument {
  constructor(board, context) {
    this.name = board.id;
    this.id = `docs/${board.id}`;
    this.context = context;
  }

  async open() {
    const provider = new WebsocketProvider(`${a.wsUrl}/docs`, this.name, new Y.Doc(), {
      params: { token: await boardToken(this.name, { jti: undefined }) },
      disableBc: true,
      WebSocketPolyfill: WebSocket,
    });
    this.context.after(() => {
      provider.destroy();
      provider.awareness.destroy();
    });
    await until(() => provider.synced);
    return provider;
  }

  async openInTiptap() {
    const provider = await this.open();
    const editor = tiptapOn(provider.doc);
    this.context.after(() => editor.destroy());
    return { provider, editor, doc: provider.doc };
  }

  async call(query, body) {
    const response = await fetch(`${a.url}/${this.id}${query}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${await boardToken(this.name, { jti: undefined })}` },
      body,
    });
    assert.ok(response.ok, `${response.status}`);
    return response;
  }

  async state() {
    return new Uint8Array(await (await this.call('')).arrayBuffer());
  }

  async position() {
    return (await new BoardLog(cluster.redis, this.id).head()).last;
  }

  /** The position at which the server has exactly what this client has. */
  async positionOf(doc) {
    await until(async () => {
      const server = new Y.Doc();
      Y.applyUpdate(server, await this.state());
      return Y.equalSnapshots(Y.snapshot(server), Y.snapshot(doc));
    });
    return this.position();
  }

  query(at, roots) {
    return [['board', this.id], ['at', at], ...roots.map((root) => ['root', root])];
  }

  /** Returns the position that undoes it. */
  async restore(at, ...roots) {
    return (await api.post('history/restore', this.query(at, roots))).undoAt;
  }
}

const shows = (editor, html) => eventually(() => assert.equal(editor.getHTML(), html));

test('restoring a typo in Tiptap keeps offline work and a comment anchor, and so does undoing it', async (board, context) => {
  const document = new PlainDocument(board, context);
  const [ann, bob] = [await document.openInTiptap(), await document.openInTiptap()];
  const html = (first, third) =>
    `<p>${first} <strong>point</strong></p><p>Second thought</p><ul><li><p>${third}</p></li></ul>`;
  ann.editor.commands.setContent(html('First', 'Third'));
  await shows(bob.editor, html('First', 'Third'));
  const good = await document.positionOf(ann.doc);
  const comments = [commentOn(ann.editor, 'thought'), commentOn(ann.editor, 'point')];

  bob.provider.disconnect();
  bob.editor.commands.insertContentAt(rangeOf(bob.editor, 'Third').to, ', written offline');
  ann.editor.commands.insertContentAt(rangeOf(ann.editor, 'ir'), 'ri');
  await document.positionOf(ann.doc);
  const undo = await document.restore(good);
  await shows(ann.editor, html('First', 'Third'));
  await document.restore(undo);
  await shows(ann.editor, html('Frist', 'Third'));
  await document.restore(good);

  bob.provider.connect();
  await shows(ann.editor, html('First', 'Third, written offline'));
  await shows(bob.editor, html('First', 'Third, written offline'));
  assert.deepEqual(
    comments.map((covered) => covered()),
    ['thought', 'point'],
  );
});

test('Tiptap shows each moment of an editing session when it is restored', async (board, context) => {
  const document = new PlainDocument(board, context);
  const { editor, doc } = await document.openInTiptap();
  const select = (words) => editor.chain().setTextSelection(rangeOf(editor, words));
  const edits = [
    () => editor.commands.setContent('<h1>Plan 😀</h1><p>Buy milk and eggs</p><p>Call Bob</p>'),
    () => select('milk and').toggleBold().setLink({ href: 'https://example.com' }).run(),
    () => select('and').toggleItalic().unsetBold().run(),
    () => select('Plan').setHeading({ level: 2 }).run(),
    () => select('Call').toggleBulletList().run(),
    () => select(' eggs').splitBlock().insertContent('then').setHardBreak().run(),
    () => editor.commands.setContent('<p>Gone</p>'),
  ];
  const moments = [];
  for (const edit of edits) {
    edit();
    moments.push({ at: await document.positionOf(doc), html: editor.getHTML() });
  }
  assert.equal(new Set(moments.map(({ html }) => html)).size, edits.length);

  for (const index of [5, 1, 3, 0, 4, 2]) {
    await document.restore(moments[index].at);
    await shows(editor, moments[index].html);
  }
});

test("restoring a notebook's cell keeps offline work in that cell and the others", async (board, context) => {
  const document = new PlainDocument(board, context);
  const [ann, bob] = [await document.open(), await document.open()];
  const cells = ({ doc }) => doc.getArray('cells');
  const source = (client, index) => cells(client).get(index).get('source');
  const hasSources = (client, sources) =>
    eventually(() =>
      assert.deepEqual(
        cells(client).map((cell) => cell.get('source').toString()),
        sources,
      ),
    );
  const cell = (code) => new Y.Map([['source', new Y.Text(code)]]);
  cells(ann).push([cell('x = 1'), cell('y = 2'), cell('z = 3')]);
  await hasSources(bob, ['x = 1', 'y = 2', 'z = 3']);
  const good = await document.positionOf(ann.doc);

  bob.disconnect();
  source(bob, 0).insert(5, ' # first');
  source(bob, 2).insert(5, ' # third');
  source(ann, 0).insert(1, 'oops');
  cells(ann).delete(1);
  await document.positionOf(ann.doc);
  await document.restore(good);

  bob.connect();
  await hasSources(ann, ['x = 1 # first', 'y = 2', 'z = 3 # third']);
  await hasSources(bob, ['x = 1 # first', 'y = 2', 'z = 3 # third']);
});

test('a document of Yjs 14 is restored in place, and shown as Yjs 14 shows it', async (board, context) => {
  const document = new PlainDocument(board, context);
  const doc = new Y14.Doc();
  const root = doc.get('prosemirror');
  const [first, second] = [new Y14.Node('paragraph'), new Y14.Node('paragraph')];
  root.insert(0, [first, second]);
  first.insert(0, 'Hello ', { bold: true });
  first.push([{ mention: 'ann' }]);
  first.setAttr('align', 'left');
  second.insert(0, 'world');
  await document.call('', Y14.encodeStateAsUpdate(doc));
  const [good, json, content] = [await document.position(), root.toJSON(), root.toDeltaDeep()];
  assert.deepEqual(await (await document.call('?format=json')).json(), { prosemirror: json });

  first.delete(3, 4);
  first.deleteAttr('align');
  root.delete(1);
  await document.call('', Y14.encodeStateAsUpdate(doc));
  await document.restore(good);

  Y14.applyUpdate(doc, await document.state());
  assert.deepEqual(root.toDeltaDeep().toJSON(), content.toJSON());
  assert.equal(root.get(0), first);
});

test('a restore to before a second author came leaves PermanentUserData alone', async (board, context) => {
  const document = new PlainDocument(board, context);
  const join = async (name) => {
    const { doc } = await document.open();
    const users = new Y.PermanentUserData(doc);
    users.setUserMapping(doc, doc.clientID, name);
    doc.getText('text').insert(0, name);
    return { doc, users, at: await document.positionOf(doc) };
  };
  const ann = await join('ann');
  const bob = await join('bob');

  await document.restore(ann.at);

  for (const { doc, users } of [ann, bob]) {
    await until(() => doc.getText('text').toString() === 'ann');
    assert.deepEqual([...doc.getMap('users').keys()].sort(), ['ann', 'bob']);
    assert.equal(users.getUserByClientId(bob.doc.clientID), 'bob');
  }
});

test('a restore changes only the roots that it names, and is credited to its operator', async (board, context) => {
  const document = new PlainDocument(board, context);
  const { doc } = await document.open();
  const texts = ['title', 'body', 'my notes'].map((root) => doc.getText(root));
  const hasTexts = (...expected) => eventually(() => assert.deepEqual(texts.map(String), expected));
  for (const text of texts) text.insert(0, 'old');
  const old = await document.positionOf(doc);
  for (const text of texts) text.insert(3, 'er');
  await document.positionOf(doc);

  const preview = await api.get('history/restore', document.query(old, ['title', 'body']));
  assert.equal(preview.count, 2);
  const misspelt = await api.request('POST', 'history/restore', document.query(old, ['titel']));
  assert.equal(misspelt.status, 409);
  assert.match((await misspelt.json()).error, /no root "titel".*"body", "my notes", "title"/);
  const undo = await document.restore(old, 'title', 'body');
  await hasTexts('old', 'old', 'older');

  const options = ['--at', old, '--root', 'my notes', '--user', 'otto', '--yes'];
  const printed = await cli.text('history', 'restore', document.id, ...options);
  await hasTexts('old', 'old', 'old');
  assert.match(printed, new RegExp(`--at ${undo + 1} --root 'my notes'$`));

  const log = await cli.json('history', 'log', document.id, '--from', undo + 1);
  assert.deepEqual(
    log.map(({ user }) => user),
    ['olga', 'otto'],
  );
});

test('a restore of an Elysion board can name only the roots that it would change', async (board) => {
  const canvas = await board.join(a);
  canvas.draw('kept');
  await canvas.roundTrip();
  canvas.draw('later');
  await canvas.roundTrip();
  await until(async () => (await new BoardLog(cluster.redis, `yjs/${board.id}`).head()).last === 2);
  const query = (root) => ({ board: `yjs/${board.id}`, at: 1, root });

  assert.equal((await api.request('POST', 'history/restore', query('meta'))).status, 409);
  assert.equal((await api.post('history/restore', query('files'))).undoAt, null);
  await api.post('history/restore', query('elements'));
  await until(() => canvas.elements.get('later').isDeleted);
});

test('a restore for which the board has no room is refused, and changes nothing', async (board, context) => {
  const document = new PlainDocument(board, context);
  const { doc } = await document.open();
  const overHalfTheLimit = 'x'.repeat(4_300_000);
  doc.getText('first').insert(0, overHalfTheLimit);
  const old = await document.positionOf(doc);
  doc.getText('first').delete(0, overHalfTheLimit.length);
  doc.getText('second').insert(0, overHalfTheLimit);
  const full = await document.positionOf(doc);

  const answer = await api.request('POST', 'history/restore', document.query(old, ['first']));
  assert.equal(answer.status, 409);
  assert.match((await answer.json()).error, /MAX_DOCUMENT_BYTES allows/);
  const options = ['--at', old, '--root', 'first', '--yes'];
  const { code, err } = await cli.run('history', 'restore', document.id, ...options);
  assert.equal(code, 1);
  assert.match(err, /MAX_DOCUMENT_BYTES allows/);
  assert.equal(await document.position(), full);
});
