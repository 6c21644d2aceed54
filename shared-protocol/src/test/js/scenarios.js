// Fixed sessions. Each returns its updates, in the order in which they were made.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as prng from 'lib0/prng';
import * as Y from 'yjs';

function record(session) {
  const updates = [];
  session((id, ...seen) => {
    const doc = new Y.Doc();
    doc.clientID = id;
    for (const peer of seen) Y.applyUpdate(doc, Y.encodeStateAsUpdate(peer));
    doc.on('update', (update, origin) => origin === 'peer' || updates.push(update));
    return doc;
  });
  return updates;
}

export const writeInsideDeletedNode = () =>
  record((client) => {
    const author = client(1);
    const list = new Y.XmlElement('ul');
    const item = new Y.XmlElement('li');
    item.insert(0, [new Y.XmlText('milk')]);
    list.insert(0, [item, new Y.XmlElement('hr')]);
    author.getXmlFragment('xml').insert(0, [list]);
    const [writer, deleter] = [client(2, author), client(3, author)];
    const inner = writer.getXmlFragment('xml').get(0);
    inner.get(0).get(0).insert(2, 'XX');
    inner.get(0).insert(1, [new Y.XmlElement('b')]);
    inner.insert(1, [new Y.XmlElement('br')]);
    deleter.getXmlFragment('xml').get(0).delete(0);
  });

export const cutEmoji = () =>
  record((client) => {
    const text = client(1).getText('text');
    text.insert(0, '😀🎉😀');
    text.insert(1, 'x');
    text.delete(4, 1);
  });

/** A board on which 3,500 elements were rewritten in turn. Returns only its state. */
export function wornBoard({ writes, gc }) {
  const doc = new Y.Doc({ gc });
  const elements = doc.getMap('elements');
  for (let i = 0; i < writes; i++) elements.set(`element-${i % 3500}`, { x: i });
  return [Y.encodeStateAsUpdate(doc)];
}

/** A trace of josephg/editing-traces. Each transaction's author has seen exactly its parents. */
export function trace(file) {
  const { txns, endContent } = JSON.parse(gunzipSync(readFileSync(file)));
  const updates = [];
  const authors = new Map();
  txns.forEach(({ agent = 0, parents = [], patches }, index) => {
    if (!authors.has(agent)) {
      const doc = new Y.Doc();
      doc.clientID = agent + 1;
      doc.on('update', (update, origin) => origin === 'peer' || updates.push(update));
      authors.set(agent, { doc, seen: new Set() });
    }
    const { doc, seen } = authors.get(agent);
    const unseen = [];
    for (const pending = [...parents]; pending.length > 0; ) {
      const parent = pending.pop();
      if (seen.has(parent)) continue;
      seen.add(parent);
      unseen.push(parent);
      pending.push(...txns[parent].parents);
    }
    for (const parent of unseen.sort((a, b) => a - b)) Y.applyUpdate(doc, updates[parent], 'peer');
    doc.transact(() => {
      for (const [position, deleted, inserted] of patches) {
        doc.getText('text').delete(position, deleted);
        doc.getText('text').insert(position, inserted);
      }
    });
    updates[index] ??= new Uint8Array([0, 0]);
    seen.add(index);
  });
  return { updates, endContent };
}

/** What Lexical writes: a root Y.XmlText with an attribute, which embeds one Y.XmlText for each paragraph. */
export function lexicalRoot() {
  const doc = new Y.Doc();
  const root = doc.get('root', Y.XmlText);
  root.setAttribute('__dir', 'ltr');
  for (const words of ['Hello', 'world']) {
    const paragraph = new Y.XmlText();
    root.insertEmbed(root.length, paragraph);
    paragraph.setAttribute('__type', 'paragraph');
    paragraph.insertEmbed(0, new Y.Map([['__type', 'text']]));
    paragraph.insert(1, words);
  }
  return { updates: [Y.encodeStateAsUpdate(doc)], json: root.toJSON() };
}

/**
 * Five clients that seldom hear from each other fight over few keys, some of them in nested maps. They only set and
 * delete, and each update lists what its author saw deleted, so all else is left for the receiver to work out.
 */
export function contestedKeys({ seed, keepsDeleted }) {
  const random = prng.create(seed);
  const log = [];
  const docs = Array.from({ length: 5 }, (_, index) => {
    const doc = new Y.Doc({ gc: !keepsDeleted && index % 2 === 0 });
    doc.clientID = prng.uint32(random, 1, 1000) * 5 + index;
    doc.on('update', (update, origin) => origin === 'peer' || log.push(update));
    return doc;
  });
  for (let step = 0; step < 400; step++) {
    const doc = prng.oneOf(random, docs);
    if (prng.uint32(random, 0, 5) === 0) {
      Y.applyUpdate(doc, Y.encodeStateAsUpdate(prng.oneOf(random, docs)), 'peer');
    }
    const key = () => prng.oneOf(random, ['a', 'a', 'b']);
    let map = doc.getMap('map');
    for (let inner = map.get(key()); inner instanceof Y.Map; inner = map.get(key())) {
      if (prng.uint32(random, 0, 5) === 0) break;
      map = inner;
    }
    const action = prng.uint32(random, 0, 9);
    if (action === 0) map.delete(key());
    else map.set(key(), action < 3 ? new Y.Map() : step);
  }
  return log;
}

/** A list of rows, and the one update that deletes every second of them. */
export function everySecondRow(count) {
  const doc = new Y.Doc();
  const rows = doc.getArray('array');
  rows.push(Array.from({ length: count }, (_, row) => ({ row })));
  const full = Y.encodeStateAsUpdate(doc);
  const held = Y.encodeStateVector(doc);
  doc.transact(() => {
    for (let row = count - 1; row >= 0; row -= 2) rows.delete(row);
  });
  return [full, Y.encodeStateAsUpdate(doc, held)];
}

/** Two people make the same word bold, and a reader who hears from both deletes the marks that are now redundant. */
export function tidiedMarks() {
  const [ann, bob, reader] = [1, 2, 3].map((clientID) => Object.assign(new Y.Doc(), { clientID }));
  ann.getText('text').insert(0, 'one two three');
  Y.applyUpdate(bob, Y.encodeStateAsUpdate(ann));
  for (const doc of [ann, bob]) doc.getText('text').format(0, 3, { bold: true });
  const edits = [ann, bob].map((doc) => Y.encodeStateAsUpdate(doc));
  reader.getText('text');
  const tidying = [];
  reader.on('update', (update, origin) => origin === 'peer' || tidying.push(update));
  for (const edit of edits) Y.applyUpdate(reader, edit, 'peer');
  return [...edits, Y.mergeUpdates(tidying)];
}
