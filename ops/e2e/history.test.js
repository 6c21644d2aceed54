import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { after, describe } from 'node:test';
import WebSocket from 'ws';
import { WebsocketProvider } from 'y-websocket';
import * as Y from 'yjs';
import { Room } from './codesync/room.js';
import { ORIGIN } from './codesync/tab.js';
import { BoardLog } from './support/board-log.js';
import { tempFolder } from './support/child.js';
import { Cli } from './support/cli.js';
import { docOf, element } from './support/documents.js';
import { eventually, until } from './support/eventually.js';
import { suite } from './support/suite.js';
import { Supabase } from './support/supabase.js';
import { boardToken } from './support/tokens.js';
import { drag, drawing, wornBoard } from './support/workloads.js';

const supabase = await new Supabase().start();
after(() => supabase.stop());
const { cluster, test } = await suite({
  PLAIN_DOCS: true,
  SAVE_DEBOUNCE_MS: 100,
  COMPACT_THRESHOLD_BYTES: 20_000,
  ROOM_EVICT_AFTER_MS: 300,
  SUPABASE_URL: supabase.url,
  SUPABASE_SECRET_KEY: supabase.serverKey,
  COLLABORATION_ALLOWED_ORIGINS: ORIGIN,
  COLLABORATION_PERSIST_INTERVAL_MS: 1000,
});
const { a } = await cluster.startNodes({ a: {} });

const cli = new Cli({ ...a.settings, WS_TOKEN_SECRET: undefined });
const withRedisAlone = new Cli({ REDIS_URL: cluster.redis.url });
const offline = new Cli({ REDIS_URL: 'not an address' });

const saved = async (board) => assert.equal(await a.call(board.id, 'save'), 204);
const isShown = (canvas, id) => canvas.elements.get(id)?.isDeleted === false;

function remove(canvas, id) {
  const before = canvas.elements.get(id);
  canvas.elements.set(id, { ...before, isDeleted: true, version: before.version + 1 });
}

describe('history', { concurrency: 2 }, () => {
  test('tells who deleted a sticky note, and brings it back for live clients', async (board) => {
    const ann = await board.join(a, { user: 'ann' });
    const bob = await board.join(a, { user: 'bob' });
    ann.doc.transact(() => {
      ann.draw('note', { boundElements: [{ type: 'text', id: 'words' }] });
      ann.draw('words', { type: 'text', text: 'Buy\x1b[2J milk' });
    });
    await ann.roundTrip();
    await saved(board);
    for (let step = 0; step < 30; step++) drag(ann.elements, 'note', 2, 1);
    await until(() => bob.elements.get('note')?.x === 60);
    remove(bob, 'note');
    await until(() => !isShown(ann, 'note'));

    const table = (await cli.text('history', 'log', board.id)).split('\n');
    assert.equal(table.length, 4, table.join('\n'));
    assert.match(table[2], /^2-31 .* ann +moved rectangle .* note from \(0, 0\) to \(60, 30\)$/);
    assert.match(table[3], /^32 .* bob +deleted rectangle "Buy\\u001b\[2J milk" note$/);
    const blame = await cli.json('history', 'blame', `yjs/${board.id}`, 'note');
    assert.equal(blame.length, 32);
    assert.deepEqual([blame[31].user, blame[31].changes[0].after.isDeleted], ['bob', true]);

    const unconfirmed = await cli.run('history', 'restore', board.id, '--at', 31);
    assert.equal(unconfirmed.code, 1);
    assert.match(unconfirmed.err, /brought back rectangle.*Nothing was changed/s);
    const follower = cli.start('history', 'log', board.id, '--from', 32, '--follow', '--json');
    await follower.until(() => follower.stdout.length === 1);
    const [{ undo }] = await cli.json('history', 'restore', board.id, '--at', 31, '--yes');
    await until(() => isShown(ann, 'note') && isShown(bob, 'note'));
    assert.equal(bob.elements.get('note').version, 33);
    const restore = JSON.parse(await follower.until(() => follower.stdout[1]));
    await follower.kill();
    assert.deepEqual([restore.position, restore.user], [33, userInfo().username]);
    assert.match(restore.summary, /^restored position 31/);

    await cli.text('history', 'restore', board.id, '--at', undo, '--yes');
    await until(() => !isShown(ann, 'note'));
    await board.converges(a, ann, bob);
  });

  test('verifies when a save without the log follows a rebuild', async (board) => {
    const worn = wornBoard({ elements: drawing().slice(0, 10), writes: 6000 });
    board.backend.store(Y.encodeStateAsUpdate(worn));
    const ann = await board.join(a);
    ann.draw('early');
    await ann.roundTrip();
    await ann.leave();
    await until(async () => (await board.log.head()).generation);
    const direct = board.stored();
    direct.getMap('elements').set('direct', element('direct'));
    board.backend.store(Y.encodeStateAsUpdate(direct));
    (await board.join(a)).draw('late');
    await board.stores('late');
    await saved(board);

    const [{ result }] = await cli.json('history', 'verify', board.id);
    assert.equal(result, 'ok');
  });

  test('reaches across a rebuild, in an export too, and notices a changed store', async (board) => {
    const worn = wornBoard({ elements: drawing().slice(0, 10), writes: 6000, people: 3 });
    board.backend.store(Y.encodeStateAsUpdate(worn));
    const ann = await board.join(a, { user: 'ann' });
    ann.draw('early');
    await ann.roundTrip();
    await ann.leave();
    await until(() => board.stored().getMap('meta').get('generation'));
    const bob = await board.join(a, { user: 'bob' });
    remove(bob, 'early');
    bob.draw('late');
    await board.stores('late');
    await board.log.saved();
    await cli.text('history', 'restore', board.id, '--at', 1, '--yes');
    await until(() => isShown(bob, 'early') && !isShown(bob, 'late'));
    await saved(board);

    const folder = tempFolder();
    const [file, update] = [join(folder, 'board.history'), join(folder, 'first.yjs')];
    await cli.text('history', 'export', board.id, file);
    const log = await offline.text('history', 'log', file);
    assert.match(log, /already had content.*\n1 .*ann.*\n.*rebuilt at position 2.*\n3 .*bob/);
    const [{ result, entries }] = await offline.json('history', 'verify', file);
    assert.deepEqual([result, entries], ['ok', 4]);
    const diff = await offline.json('history', 'diff', file, 1, 4);
    assert.deepEqual(
      diff.map(({ action, key }) => `${action} ${key}`),
      ['deleted early', 'added late'],
    );
    await offline.text('history', 'show', file, '--at', 0, '--format', 'yjs', '-o', update);
    assert.deepEqual(
      docOf(readFileSync(update)).getMap('elements').toJSON(),
      worn.getMap('elements').toJSON(),
    );
    const [scene] = await offline.json(
      'history',
      'show',
      file,
      '--at',
      3,
      '--format',
      'excalidraw',
    );
    assert.deepEqual([scene.type, scene.elements.length], ['excalidraw', 10]);
    assert.equal((await offline.run('history', 'show', file, '--at', 99)).code, 3);
    writeFileSync(file, readFileSync(file).subarray(0, -9));
    assert.match((await offline.run('history', 'log', file)).err, /^The file .* cannot be read/);

    const tampered = board.stored();
    tampered.getMap('elements').set('smuggled', element('smuggled'));
    board.backend.state = Y.encodeStateAsUpdate(tampered);
    const all = await cli.run('history', 'verify', '--all');
    assert.equal(all.code, 1);
    assert.match(all.out, new RegExp(`${board.id} +differs .*added rectangle smuggled`));
  });

  test('restores maps, arrays, formatted text and XML of a plain document', async (board, context) => {
    const doc = new Y.Doc();
    const provider = new WebsocketProvider(`${a.wsUrl}/docs`, board.id, doc, {
      params: { token: await boardToken(board.id, { jti: undefined }) },
      disableBc: true,
      WebSocketPolyfill: WebSocket,
    });
    context.after(() => {
      provider.destroy();
      provider.awareness.destroy();
    });
    await until(() => provider.synced);
    const [map, list, text, xml] = [
      doc.getMap('map'),
      doc.getArray('list'),
      doc.getText('text'),
      doc.getXmlFragment('xml'),
    ];
    const content = () => [map.toJSON(), list.toJSON(), text.toDelta(), xml.toString()];
    const untouched = new Y.Array();
    doc.transact(() => {
      map.set('untouched', untouched);
      map.set('title', 'Plan');
      list.push([1, { two: 2 }]);
      text.insert(0, 'Hello 😀', { bold: true });
      xml.push([new Y.XmlElement('p')]);
      xml.get(0).push([new Y.XmlText('one')]);
    });
    const first = content();
    doc.transact(() => {
      map.delete('title');
      map.set('extra', true);
      list.delete(0);
      text.format(0, 2, { bold: null });
      xml.get(0).get(0).insert(3, ' more');
      doc.getText('later').insert(0, 'new');
    });
    await (await board.join(a)).leave();
    const log = new BoardLog(cluster.redis, `docs/${board.id}`);
    await until(async () => (await log.head()).last === 2);

    const ambiguous = await cli.run('history', 'log', board.id);
    assert.match(ambiguous.err, new RegExp(`Write yjs/${board.id} or docs/${board.id}`));
    const [, { changes }] = await cli.json('history', 'log', `docs/${board.id}`);
    assert.deepEqual(changes.map(({ summary }) => summary).sort(), [
      'added map.extra = true',
      'deleted 1 item from list',
      'deleted map.title',
      'formatted text in text',
      'typed " more" in xml',
      'typed "new" in later',
    ]);
    await cli.text('history', 'restore', `docs/${board.id}`, '--at', 1, '--yes');
    await eventually(() => assert.deepEqual(content(), first));
    assert.equal(doc.getText('later').toString(), '');
    assert.equal(map.get('untouched'), untouched);
  });

  test('restores the files that a CodeSync room still has, and no others', async (_, context) => {
    const room = new Room(supabase);
    context.after(() => room.leave());
    const file = room.addFile('one\ntwo\n');
    const tab = await room.join(a);
    const text = tab.doc.getText(`file:${file}`);
    text.insert(4, 'oops\n');
    const later = room.addFile('made later');
    await tab.open(later);
    await room.stores(file, 'one\noops\ntwo\n');

    const [typed] = await withRedisAlone.json('history', 'log', room.id, '--user', tab.user.id);
    assert.equal(typed.summary, `typed "oops\n" in file ${file}`);
    assert.match(
      await cli.text('history', 'diff', room.id, typed.position - 1),
      /\n one\n\+oops\n two/,
    );
    await cli.text('history', 'restore', room.id, '--at', typed.position - 1, '--yes');
    await room.stores(file, 'one\ntwo\n');
    await until(() => text.toString() === 'one\ntwo\n');
    assert.deepEqual([...tab.registry.keys()].sort(), [file, later].sort());
    assert.equal(tab.doc.getText(`file:${later}`).toString(), 'made later');
  });

  test('`lag` shows a failing store, and `parked` gets a refused state back', async (board) => {
    const ours = (rows) => rows.filter((row) => row.board === `yjs/${board.id}`);
    board.backend.faults.save = () => 503;
    const ann = await board.join(a);
    ann.draw('precious');
    await until(async () => (await board.log.head()).failures);
    const [behind] = ours(await withRedisAlone.json('lag'));
    assert.equal(behind.unsaved, 1);
    assert.match(behind.error, /503/);

    board.backend.faults.save = () => 413;
    await a.call(board.id, 'save');
    await ann.closed();
    assert.equal((await cli.run('parked', 'retry', board.id)).code, 1);
    const [parked, ...others] = ours(await withRedisAlone.json('parked'));
    assert.deepEqual([parked.kind, others], ['state', []]);
    const folder = tempFolder();
    await withRedisAlone.text('parked', 'export', board.id, folder);
    assert.equal(readdirSync(folder).length, 3);
    assert.ok(
      docOf(readFileSync(join(folder, `${parked.id}.yjs`)))
        .getMap('elements')
        .has('precious'),
    );

    delete board.backend.faults.save;
    await cli.text('parked', 'retry', board.id);
    assert.ok(board.stored().getMap('elements').has('precious'));

    board.backend.faults.save = () => 413;
    const bob = await board.join(a);
    bob.draw('unwanted');
    await bob.closed();
    assert.equal((await cli.json('parked', 'discard', board.id, '--yes'))[0].discarded, 1);
    assert.deepEqual(await cluster.redis.command('KEYS', '*parked*'), []);
  });
});
