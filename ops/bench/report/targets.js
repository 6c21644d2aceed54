import { servers } from '../servers/catalog.js';
import { fellBehind, find, format, headlines } from './figures.js';

const PAIR = ['hocuspocus-pair'];
const NODE_PEERS = [...PAIR, 'hocuspocus', 'y-websocket'];
const PEERS = [...NODE_PEERS, 'y-sweet'];
const LABELS = {
  usPerEdit: 'µs per edit',
  msPerJoin: 'ms per join',
  kibPerSocket: 'KiB a socket',
  allSyncedSeconds: 's until all are synced',
  p50Ms: 'p50 ms',
  p99Ms: 'p99 ms',
  peakMiB: 'peak MiB of a node',
  healthySeconds: 's until healthy',
};

// Ours must be `atMost` or `below` a number, which with `of` is a multiple of the best of those
// servers, in the same workload or the one that `during` names.
const latency = (share) => [
  { field: 'p99Ms', atMost: share, of: PAIR },
  { field: 'p50Ms', atMost: 16 },
];
const opening = [
  { field: 'msPerJoin', atMost: 0.5, of: ['y-sweet'] },
  { field: 'allSyncedSeconds', below: 1, of: ['y-sweet'] },
];
const TARGETS = {
  workshop: [{ field: 'usPerEdit', atMost: 0.5, of: PAIR }, ...latency(0.5)],
  drag: [
    { field: 'usPerEdit', atMost: 0.4, of: PAIR },
    { field: 'usPerEdit', below: 1, of: NODE_PEERS, called: 'every Node.js peer' },
    { field: 'usPerEdit', below: 1, of: ['y-sweet'], called: 'y-sweet (stretch)' },
    ...latency(0.5),
  ],
  hall: [
    { field: 'usPerEdit', atMost: 0.4, of: PAIR },
    { field: 'usPerEdit', below: 1, of: PEERS, called: 'every peer' },
    ...latency(1),
  ],
  open: opening,
  'open-drag': opening.map((target) => ({ ...target, during: 'open', called: 'y-sweet in open' })),
  idle: [{ field: 'kibPerSocket', atMost: 20 }],
  'idle-presence': [],
};

/** Rows of workload, target, our figure, the figure it is held against, their ratio and a verdict. */
export function verdicts(results) {
  const ours = Object.keys(headlines).flatMap((name) => find(results, 'ours', name) ?? []);
  const rows = ours.flatMap((result) =>
    [...TARGETS[result.workload], { field: 'peakMiB', below: 512 }].map((target) => [
      result.workload,
      ...judge(target, [result], results),
    ]),
  );
  const started = ours.filter((result) => !result.failure);
  if (started.length) rows.push(['all', ...judge({ field: 'healthySeconds', atMost: 5 }, started)]);
  return rows;
}

function judge({ field, atMost, below, of, during, called }, ours, results) {
  const limit = atMost ?? below;
  const bound = of ? `${limit === 1 ? '' : `${limit} × `}${called ?? servers[of[0]].title}` : limit;
  const target = `${LABELS[field]} ${atMost ? '≤' : '<'} ${bound}`;
  if (ours[0].failure) return [target, '', '', '', '**failed**'];
  if (of && fellBehind(ours[0])) return [target, '', '', '', '**fell behind**'];
  const value = Math.max(...ours.flatMap((result) => result[field]));
  const peers = of
    ?.map((server) => find(results, server, during ?? ours[0].workload))
    .filter((peer) => !fellBehind(peer));
  const reference = peers ? Math.min(...peers.map((peer) => peer?.[field])) : limit;
  if (!Number.isFinite(reference)) return [target, format(value), '', '', 'no comparison'];
  const allowed = of ? limit * reference : limit;
  const holds = atMost ? value <= allowed : value < allowed;
  return [
    target,
    ...[value, reference, value / reference].map(format),
    holds ? 'holds' : '**missed**',
  ];
}
