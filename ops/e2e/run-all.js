// Runs every test file. `node --test` would take them by name, and end with a long one running alone.
import { readdirSync } from 'node:fs';
import { run } from 'node:test';
import { spec } from 'node:test/reporters';

/** A file waits for about a third of its time, so three keep two cores busy. */
const FILES_AT_ONCE = 3;

/** The files that take longest. Those that mostly compute alternate with those that mostly wait. */
const FIRST = [
  'memory',
  'codesync',
  'console-stores',
  'overload',
  'redis-topologies',
  'whiteboard',
  'redis-outage',
  'timeline',
  'console-fleet',
  'history',
  'release',
].map((name) => `${name}.test.js`);

const all = readdirSync('.').filter((name) => name.endsWith('.test.js'));

run({ files: [...new Set([...FIRST, ...all])], concurrency: FILES_AT_ONCE })
  .on('test:fail', () => {
    process.exitCode = 1;
  })
  .compose(new spec())
  .pipe(process.stdout);
