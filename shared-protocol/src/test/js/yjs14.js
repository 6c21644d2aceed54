// Yjs 14, where one kind of node holds attributes, characters, values and other nodes.
import * as Y from '@y/y';
import * as prng from 'lib0/prng';

const STEPS = 60;
const ROOTS = ['one', 'two'];
const KEYS = ['a', 'b', 'ключ'];
const WORDS = ['x', 'hello ', '😀', 'é中', '\uFFFC'];
const FORMATS = [{}, {}, { bold: true }, { bold: null }, { link: { href: 'ü' } }];
const VALUES = [null, true, 0.5, -64, 'text', [1], { z: 1, a: [] }];

/** A random, seeded session of three clients. Returns every update in an order in which it could arrive. */
export function history14(seed) {
  const random = prng.create(seed);
  const below = (limit) => prng.int32(random, 0, limit - 1);
  const pick = (choices) => prng.oneOf(random, choices);
  const value = () => (below(2) === 0 ? pick(VALUES) : new Y.Node(pick([null, 'p', 'Heading'])));
  const descend = (node) => {
    const held = [...node.toArray(), ...KEYS.map((key) => node.getAttr(key))];
    const nested = held.filter((child) => child instanceof Y.Node);
    return nested.length > 0 && below(3) > 0 ? descend(pick(nested)) : node;
  };
  function edit(node) {
    const at = below(node.length + 1);
    const span = Math.min(1 + below(3), node.length - at);
    pick([
      () => node.insert(at, pick(WORDS), { ...pick(FORMATS) }),
      () => node.insert(at, [value(), value()], { ...pick(FORMATS) }),
      () => span > 0 && node.delete(at, span),
      () => span > 0 && node.format(at, span, { ...pick(FORMATS) }),
      () => (below(4) > 0 ? node.setAttr(pick(KEYS), value()) : node.deleteAttr(pick(KEYS))),
    ])();
  }

  const log = [];
  const docs = [1, 2 ** 32, 2 ** 53 - 1].map((id) => {
    const doc = new Y.Doc();
    doc.clientID = id;
    doc.on('update', (update) => log.push(update));
    return doc;
  });
  for (let step = 0; step < STEPS; step++) {
    const doc = pick(docs);
    if (below(4) === 0) Y.applyUpdate(doc, Y.encodeStateAsUpdate(pick(docs)));
    else edit(descend(doc.get(pick(ROOTS))));
  }
  // No type of Yjs 13 holds both characters and values, so each root is known to be a node.
  for (const root of ROOTS) {
    docs[0].get(root).push('.');
    docs[0].get(root).push([0]);
  }
  return log;
}

/** Only the last update is received as by a client, which goes on to delete format marks that it finds redundant. */
function rootsOf(updates, view) {
  const doc = new Y.Doc();
  updates.forEach((update, index) => {
    doc.transact((transaction) => {
      Y.applyUpdate(doc, Buffer.from(update, 'base64'));
      transaction.local = index < updates.length - 1;
    });
  });
  if (doc.store.pendingStructs || doc.store.pendingDs) throw new Error('Something is pending');
  return Object.fromEntries(ROOTS.map((root) => [root, view(doc.get(root))]));
}

/** All content, formats included. */
export const content14 = (updates) => rootsOf(updates, (root) => root.toDeltaDeep().toJSON());

export const json14 = (updates) => rootsOf(updates, (root) => root.toJSON());

/** Paragraphs that hold their text themselves, as Yjs 14's editor bindings write them. */
export function paragraphs14() {
  const doc = new Y.Doc();
  const [heading, rule] = [new Y.Node('heading'), new Y.Node('rule')];
  doc.get('one').insert(0, [heading, rule]);
  heading.setAttr('level', 1);
  heading.insert(0, 'Plan');
  return [Y.encodeStateAsUpdate(doc)];
}
