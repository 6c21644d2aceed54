// Ways to look at a Y.Doc, each comparable as JSON.
import * as encoding from 'lib0/encoding';
import * as Y from 'yjs';

const hex = (bytes) => Buffer.from(bytes).toString('hex');
const exact = (value) => hex(encoding.encode((encoder) => encoding.writeAny(encoder, value)));
const mapValues = (entries, view) =>
  Object.fromEntries([...entries].map(([key, value]) => [key, view(value)]));

/** Applies an update as a server does. A client would go on to delete format marks that it finds redundant. */
export function receive(doc, update, beforeCollection = () => {}) {
  doc.transact((transaction) => {
    Y.applyUpdate(doc, update);
    transaction.local = true;
    beforeCollection();
  });
}

/** All live content, whatever type it is in, and each client's clock. */
export function structure(doc) {
  const pieces = ({ content: held }) => {
    if (held instanceof Y.ContentType) return [walk(held.type)];
    if (held instanceof Y.ContentFormat) return [['format', held.key, JSON.stringify(held.value)]];
    if (held instanceof Y.ContentDoc) return [['subdocument', held.doc.guid, exact(held.opts)]];
    return held.getContent().map((value) => `${held.getRef()}:${exact(value)}`);
  };
  const walk = (type) => {
    const list = [];
    for (let item = type._start; item; item = item.right) {
      if (item.deleted) continue;
      const isString = item.content instanceof Y.ContentString;
      if (isString && list.at(-1)?.text !== undefined) list.at(-1).text += item.content.str;
      else list.push(...(isString ? [{ text: item.content.str }] : pieces(item)));
    }
    const live = [...type._map].filter(([, item]) => !item.deleted);
    const entries = mapValues(live, (item) => pieces(item).at(-1));
    return { type: type.constructor.name, name: type.nodeName ?? type.hookName, entries, list };
  };
  const roots = Object.entries(mapValues(doc.share, walk));
  const used = roots.filter(([, root]) => root.list.length + Object.keys(root.entries).length > 0);
  return { roots: Object.fromEntries(used), clocks: hex(Y.encodeStateVector(doc)) };
}

const ROOT_TYPES = { array: Y.Array, text: Y.Text, xml: Y.XmlFragment };

/** The roots that have content. A root's name tells its type, and any other is a map. */
function roots(doc) {
  const all = [...doc.share.keys()].map((name) => [name, doc.get(name, ROOT_TYPES[name] ?? Y.Map)]);
  return all.filter(([, root]) => (root.size ?? root.length) > 0);
}

/** What Yjs's public readers show, in the shape of ContentView.java. */
export function content(doc) {
  const attributes = (type) => mapValues(Object.entries(type.getAttributes()), view);
  const runs = (text) => {
    const merged = [];
    for (const { insert, attributes: formats = {} } of text.toDelta()) {
      const format = mapValues(Object.entries(formats).sort(), JSON.stringify);
      const last = merged.at(-1);
      if (typeof insert !== 'string') {
        merged.push({
          embed: insert instanceof Y.AbstractType ? view(insert) : JSON.stringify(insert),
          format,
        });
      } else if (last?.text && JSON.stringify(last.format) === JSON.stringify(format))
        last.text += insert;
      else merged.push({ text: insert, format });
    }
    return merged;
  };
  const view = (value) => {
    if (value instanceof Y.XmlHook) return { hook: value.hookName, map: mapValues(value, view) };
    if (value instanceof Y.Map) return { map: mapValues(value, view) };
    if (value instanceof Y.Array) return { array: value.toArray().map(view) };
    if (value instanceof Y.Text) {
      const text = { runs: runs(value), attributes: attributes(value) };
      return value instanceof Y.XmlText ? { xmlText: text } : text;
    }
    if (value instanceof Y.XmlElement) {
      return {
        element: value.nodeName,
        attributes: attributes(value),
        children: value.toArray().map(view),
      };
    }
    if (value instanceof Y.XmlFragment) return { children: value.toArray().map(view) };
    if (value instanceof Y.Doc)
      return { guid: value.guid, options: exact(value._item.content.opts) };
    return value instanceof Uint8Array ? { binary: hex(value) } : exact(value);
  };
  return mapValues(roots(doc), view);
}

export function json(doc) {
  const plain = (_key, value) => {
    if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
    return typeof value === 'bigint' ? Number(value) : value;
  };
  return JSON.parse(
    JSON.stringify(
      mapValues(roots(doc), (root) => root.toJSON()),
      plain,
    ),
  );
}

function path(item) {
  const { parent } = item;
  const above = parent._item ? path(parent._item) : Y.findRootTypeKey(parent);
  return `${above}, ${item.parentSub}`;
}

/** Applies an update, and lists the place of each clock that it wrote and of each that its delete set removed. */
export function effects(doc, update) {
  const { store } = doc;
  const named = [];
  for (const [client, ranges] of Y.decodeUpdate(update).ds.clients) {
    for (const { clock, len } of ranges) {
      for (let i = 0; i < len; i++) named.push(Y.createID(client, clock + i));
    }
  }
  const candidates = named.filter(
    (id) => id.clock >= Y.getState(store, id.client) || !Y.getItem(store, id).deleted,
  );
  const before = Y.decodeStateVector(Y.encodeStateVector(doc));
  const describe = (id) => {
    const struct = Y.getItem(store, id);
    return `${id.client}:${id.clock} ${struct instanceof Y.Item ? `[${path(struct)}]` : null}`;
  };
  const hasContent = (id) => {
    const struct = Y.getItem(store, id);
    return struct instanceof Y.Item && !(struct.content instanceof Y.ContentDeleted);
  };
  const found = { writes: [], deletions: [] };
  receive(doc, update, () => {
    for (const client of store.clients.keys()) {
      for (let clock = before.get(client) ?? 0; clock < Y.getState(store, client); clock++) {
        found.writes.push(describe(Y.createID(client, clock)));
      }
    }
    found.deletions = candidates.filter(hasContent).map(describe);
  });
  return found;
}

/** The id and content of every live character, value and type. Format marks are left out. */
export function liveIds(doc) {
  const items = [...doc.store.clients.values()]
    .flat()
    .filter((struct) => !struct.deleted && struct.countable);
  return items.flatMap(({ id, length, content: held }) =>
    Array.from(
      { length },
      (_, i) => `${id.client}:${id.clock + i} ${held.str?.charCodeAt(i) ?? ''}`,
    ),
  );
}

/** The neighbours, place and content of every clock, whichever way the structs are cut and in whatever order a list ends. */
export function clocks(doc) {
  const name = (id) => id && `${id.client}:${id.clock}`;
  const contentOf = ({ content: held }) => {
    if (held instanceof Y.ContentType) return [held.type.constructor.name];
    if (held instanceof Y.ContentFormat) return [held.key + JSON.stringify(held.value)];
    if (held instanceof Y.ContentDoc) return [held.doc.guid];
    return held.getContent().map(exact);
  };
  const runsOf = (structs) => {
    const runs = [];
    for (const item of structs.filter((struct) => struct instanceof Y.Item)) {
      const { client, clock } = item.id;
      const [left, right] = [name(item.origin), name(item.rightOrigin)];
      const held = item.deleted ? [] : contentOf(item);
      const last = runs.at(-1);
      const continues = last?.end === clock && left === `${client}:${clock - 1}`;
      if (continues && last.right === right && last.deleted === item.deleted) {
        last.end += item.length;
        last.held.push(...held);
      } else {
        const end = clock + item.length;
        runs.push({ clock, end, left, right, place: path(item), deleted: item.deleted, held });
      }
    }
    return runs;
  };
  return mapValues(doc.store.clients, runsOf);
}
