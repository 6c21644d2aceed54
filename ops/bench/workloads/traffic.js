import { Mover } from '../clients/authors.js';
import { meteredWindows, sum } from './meter.js';

/**
 * Steady editing: on each of `boards`, `writers` of the `people` send `rate` edits a second.
 *
 * Optional are `cursors` (a move with each edit), `role` (of the writers), `watchEvery` (only every
 * nth board has real Yjs clients), `setUp(scene)`, which makes a `{board, author(id)}`, and
 * `neighbour(scene)`, which prepares something and returns what to do during the measuring.
 */
export async function traffic(scene, shape, windows) {
  const { boards, people, watchEvery = 1, neighbour } = shape;
  const watchers = [];
  for (let n = 0; n < boards; n++) {
    watchers.push(...(await seatPeople(scene, shape, n, n % watchEvery === 0)));
  }
  const meanwhile = await neighbour?.(scene);
  await scene.settle();
  await scene.join();
  await scene.crowd.join(watchers);

  for (const writer of scene.writers) writer.start(shape);
  const metered = await meteredWindows(scene.server, windows, meanwhile);
  await scene.finish();
  return metered.map((window) => figuresOf(scene, window, people));
}

function figuresOf(scene, window, people) {
  const { sent, shareDone } = scene.edits(window);
  const edits = sent * shareDone;
  const perEdit = (ms) => (ms * 1000) / edits;
  const latency = scene.latency(window);
  return {
    // The cost of a server that does less than it is asked to, or does it late, says little.
    fellBehind: shareDone < 0.95 || latency.p50Ms > 1000,
    usPerEdit: perEdit(window.cpuMs),
    usPerDelivery: perEdit(window.cpuMs) / (people - 1),
    redisUsPerEdit: perEdit(sum(window.mastersCpuMs)),
    masterUsPerEdit: perEdit(Math.max(0, ...window.mastersCpuMs)),
    masterCommandsPerEdit: Math.max(0, ...window.mastersCommands) / edits,
    editsPerSecond: (edits * 1000) / window.wallMs,
    ...latency,
    ...window.load,
  };
}

/** The first seats write, and the last two, one on each node, read. Returns the others' tickets. */
async function seatPeople(scene, shape, firstSeat, isWatched) {
  const { people, writers, rate, role, setUp = () => ({ board: scene.newBoard() }) } = shape;
  const { board, author = (id) => new Mover(id, rate) } = await setUp(scene);
  const tickets = [];
  for (let n = 0; n < people; n++) {
    tickets.push(await scene.ticket(board, firstSeat + n, n < writers ? role : undefined));
  }
  // Latency is taken across nodes, so the observer is not on the first writer's.
  const [observer, witness] = people % 2 ? tickets.slice(-2) : tickets.slice(-2).toReversed();
  const readers = isWatched ? [scene.observer(observer), scene.witness(witness)] : [];
  const clientOf = (ticket) => readers.find(({ client }) => client.ticket === ticket)?.client;
  const writing = tickets
    .slice(0, writers)
    .map((ticket) => scene.writer(clientOf(ticket) ?? scene.client(ticket), author(ticket.id)));
  for (const reader of readers) reader.follow(writing);
  return tickets.slice(writers).filter((ticket) => !clientOf(ticket));
}
