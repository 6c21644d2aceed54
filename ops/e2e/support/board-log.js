import assert from 'node:assert/strict';
import { eventually } from './eventually.js';

function objectOf(pairs) {
  const object = {};
  for (let index = 0; index < pairs.length; index += 2) {
    const [name, value] = [`${pairs[index]}`, pairs[index + 1]];
    object[name] = name === 'update' ? value : `${value}`;
  }
  return object;
}

/** Reads what Redis holds about one board, named with its door: `yjs/<id>`. */
export class BoardLog {
  #redis;
  #name;

  constructor(redis, name) {
    this.#redis = redis;
    this.#name = name.replace(/[\\*?[\]]/g, '\\$&');
  }

  /** The board's keys of one kind (`log`, `head`, `parked`), whatever its shard. */
  keys(kind) {
    return this.#redis.command('KEYS', `elysion:{??}:${kind}:${this.#name}`);
  }

  /** The entries that are not trimmed yet: their fields, and their `number`. */
  entries() {
    return this.#read('log');
  }

  async updates() {
    return (await this.entries()).map((entry) => entry.update).filter((update) => update?.length);
  }

  /** The head's fields. `last` and `saved` are numbers, 0 for a board that has no head. */
  async head() {
    const [key] = await this.keys('head');
    const head = objectOf(key ? await this.#redis.command('HGETALL', key) : []);
    return { ...head, last: Number(head.last ?? 0), saved: Number(head.saved ?? 0) };
  }

  /**
   * Waits until the head shows every entry as saved, which is a moment after the store has them. A
   * load in between may take the save for someone else's, and add an entry.
   */
  saved() {
    return eventually(async () => {
      const { saved, last } = await this.head();
      assert.equal(saved, last, 'The last saved entry');
    });
  }

  /** Lets the time pass until a projector's claim, and its seal if there is one, have expired. */
  async expireClaim() {
    const [head] = await this.keys('head');
    const [, shard, name] = /^(.*?)head:(.*)$/s.exec(head);
    await this.#redis.command('ZADD', `${shard}due`, 'XX', '0', name);
    if ((await this.head()).seal) await this.#redis.command('HSET', head, 'sealedUntil', '1');
  }

  /** Sets a field of the head. */
  async setHead(field, value) {
    const [head] = await this.keys('head');
    await this.#redis.command('HSET', head, field, `${value}`);
  }

  /** The updates that wait for an operator. */
  async parkedUpdates() {
    return (await this.#read('parked')).map((entry) => entry.update);
  }

  async #read(kind) {
    const [key] = await this.keys(kind);
    const entries = key ? await this.#redis.binaryCommand('XRANGE', key, '-', '+') : [];
    return entries.map(([id, fields]) => ({
      number: Number.parseInt(id, 10),
      ...objectOf(fields),
    }));
  }
}
