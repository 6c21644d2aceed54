import { YjsAuthor } from '../clients/authors.js';
import { browse } from './browse.js';
import { capacity } from './capacity.js';
import { comment, freshBoard } from './documents.js';
import { idle } from './idle.js';
import { hugeNeighbour } from './neighbour.js';
import { open } from './open.js';
import { traffic } from './traffic.js';
import { typingDocument, typingRoom } from './typing.js';

// `phases` says which figures a workload has, `servers` limits who runs it, and `baseline` names the
// workload that it is compared with.

const STEADY = ['fresh', 'warm'];
const ONCE = ['fresh'];
const editing = { run: traffic, phases: STEADY };

export const comparisons = {
  typing: {
    ...editing,
    boards: 150,
    people: 3,
    writers: 1,
    rate: 4,
    cursors: true,
    setUp: (scene) => typingDocument(scene, 20_000),
  },
  browse: {
    run: browse,
    phases: STEADY,
    rate: 50,
    characters: 20_000,
    servers: ['ours', 'ours-hocuspocus', 'hocuspocus-pair', 'hocuspocus', 'y-sweet', 'relay'],
  },
  workshop: { ...editing, boards: 30, people: 20, writers: 20, rate: 2 },
  drag: { ...editing, boards: 10, people: 20, writers: 5, rate: 30, cursors: true },
  hall: { ...editing, boards: 1, people: 300, writers: 10, rate: 20, cursors: true },
  open: { run: open, phases: ONCE, people: 200 },
  // The Node.js servers would add minutes. y-sweet rewrites the whole board for each edit, and so
  // does not finish.
  'open-drag': {
    run: open,
    phases: ONCE,
    people: 200,
    whileDragging: true,
    servers: ['ours', 'ours-hocuspocus', 'relay'],
  },
  idle: { run: idle, phases: ONCE, boards: 500, people: 10, silent: true },
  'idle-presence': { run: idle, phases: ONCE, boards: 500, people: 10, servers: ['ours'] },
};

const scaled = { run: traffic, phases: ONCE, servers: ['ours'] };
const base = { ...scaled, boards: 20, people: 10, writers: 2, rate: 5 };
const oneBoard = { ...scaled, boards: 1, people: 6, writers: 4, rate: 25 };
const quiet = { ...scaled, boards: 1, people: 4, writers: 1, rate: 30 };
const drawing = (elements) => ({
  ...oneBoard,
  setUp: async (scene) => ({ board: await scene.seededBoard(freshBoard(elements)) }),
});
const commenting = (elements) => ({
  ...oneBoard,
  rate: 10,
  role: 'viewer',
  setUp: async (scene) => ({
    board: await scene.seededBoard(freshBoard(elements)),
    author: (id) => new YjsAuthor(id, freshBoard(0), comment),
  }),
});
const typing = (files, bytesEach) => ({
  ...oneBoard,

  rate: 10,
  deployment: { codeSync: true },
  setUp: (scene) => typingRoom(scene, files, bytesEach),
});

// On plain documents, since the channels of Elysion's boards reach every master.
const onCluster = (masters) => ({
  ...scaled,
  servers: ['ours-hocuspocus'],
  boards: 192,
  people: 2,
  writers: 1,
  rate: 10,
  watchEvery: 8,
  deployment: { masters },
});

export const scalingChecks = {
  base,
  'boards-x10': { ...base, boards: 200, baseline: 'base' },
  'people-x10': { ...base, people: 100, baseline: 'base' },
  'one-board': oneBoard,
  'elements-20k': { ...drawing(20_000), baseline: 'one-board' },
  comment: commenting(10),
  'comment-largest': { ...commenting(22_500), baseline: 'comment' },
  keystroke: typing(1, 1000),
  'keystroke-largest': { ...typing(5, 1_000_000), baseline: 'keystroke' },
  quiet,
  'quiet-beside-huge': { ...quiet, neighbour: hugeNeighbour, baseline: 'quiet' },
  'masters-1': onCluster(1),
  'masters-3': { ...onCluster(3), baseline: 'masters-1' },
  'masters-1-third': { ...onCluster(1), boards: 64, baseline: 'masters-1' },
  capacity: {
    run: capacity,
    phases: ONCE,
    servers: ['ours'],
    deployment: { nodes: 1 },
    boards: 50,
    people: 5,
    writers: 3,
    watchEvery: 5,
  },
};

export const workloads = { ...comparisons, ...scalingChecks };
