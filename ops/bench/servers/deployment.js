import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Child, freePort } from '../../e2e/support/child.js';
import { until } from '../../e2e/support/eventually.js';
import { sum } from '../workloads/meter.js';

const CLUSTER_SLOTS = 16_384;
const SHARDS = 16;
const MS_PER_TICK = 10;
const START_TIMEOUT_MS = 60_000;
/** Ours and Hocuspocus both save 2 s after the last change. */
const SAVE_DEBOUNCE_MS = 2000;

/** A process whose CPU time and memory are read from Linux's /proc. */
class Measured extends Child {
  constructor(command, args, env) {
    super('sh', ['-c', 'echo $$; exec "$@"', 'sh', command, ...args], { env });
  }

  /** User and system time of all its threads and ended children. */
  cpuMs() {
    const fields = this.#read('stat').split(') ').at(-1).split(' ');
    return sum(fields.slice(11, 15).map(Number)) * MS_PER_TICK;
  }

  kib(field) {
    return Number(this.#read('status').match(`${field}:\\s*(\\d+)`)[1]);
  }

  #read(file) {
    if (this.exit) throw new Error(`A server ended:\n${this.output.slice(-20).join('\n')}`);
    return readFileSync(`/proc/${this.stdout[0]}/${file}`, 'utf8');
  }
}

/**
 * The processes of one server. A subclass has `start()`, and `admit(node, board, user, role)`, which
 * returns how a client connects.
 */
export class Deployment {
  nodes = [];
  /** Its masters. */
  redis = [];
  #masterPorts = [];

  constructor(options) {
    this.options = options;
  }

  /** Makes whatever is needed once and takes long, before anything is timed. */
  static prepare() {}

  get processes() {
    return [...this.nodes.map((node) => node.process), ...this.redis];
  }

  async startRedis(...options) {
    const port = await freePort();
    const args = ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', ...options];
    const redis = new Measured('redis-server', args);
    this.redis.push(redis);
    await redis.until(() => redis.stdout.some((line) => /Ready to accept/.test(line)));
    return port;
  }

  /** A Redis Cluster whose masters share the log's shards evenly. Returns their ports. */
  async startCluster(count, ...options) {
    const cli = (port, ...words) =>
      `${execFileSync('redis-cli', ['-p', port, 'cluster', ...words].map(String))}`;
    const masters = this.#masterPorts;
    for (let n = 0; n < count; n++) {
      const bus = await freePort();
      const port = await this.startRedis(
        '--cluster-enabled',
        'yes',
        '--cluster-port',
        `${bus}`,
        ...options,
      );
      const slots = Array.from({ length: SHARDS }, (_, shard) =>
        Number(cli(port, 'keyslot', `${shard}`.padStart(2, '0'))),
      ).sort((a, b) => a - b);
      const starts = [0, ...slots.slice(1), CLUSTER_SLOTS];
      const [first, next] = [n, n + 1].map((each) => starts[Math.round((each * SHARDS) / count)]);
      cli(port, 'addslotsrange', first, next - 1);
      if (n > 0) cli(masters[0], 'meet', '127.0.0.1', port, bus);
      masters.push(port);
    }
    await until(() => masters.every((port) => cli(port, 'info').includes('cluster_state:ok')));
    return masters;
  }

  /** How many commands each master of a Cluster has run, those of scripts included. */
  commandCounts() {
    return Promise.all(
      this.#masterPorts.map(async (port) => {
        const { stdout } = await promisify(execFile)('redis-cli', [
          '-p',
          `${port}`,
          'info',
          'stats',
        ]);
        return Number(stdout.match(/total_commands_processed:(\d+)/)[1]);
      }),
    );
  }

  /** Every server reads HOST and PORT. It is healthy once `probe` answers 200. */
  async startNode(command, args, env, probe = '/') {
    const port = await freePort();
    const node = { url: `http://127.0.0.1:${port}`, wsUrl: `ws://127.0.0.1:${port}` };
    node.start = async () => {
      const startedAt = performance.now();
      node.process = new Measured(command, args, { HOST: '127.0.0.1', PORT: port, ...env });
      while (!(await fetch(node.url + probe).catch(() => {}))?.ok) {
        if (node.process.exit || performance.now() - startedAt > START_TIMEOUT_MS) {
          throw new Error(
            `${command} did not start:\n${node.process.output.slice(-20).join('\n')}`,
          );
        }
        await sleep(40);
      }
      node.healthySeconds = (performance.now() - startedAt) / 1000;
    };
    this.nodes.push(node);
    await node.start();
  }

  /** New processes on the same ports and the same data. */
  async restartNodes() {
    await this.stopNodes();
    for (const node of this.nodes) await node.start();
    await this.quiet();
  }

  /** In good order, so that they save. */
  async stopNodes() {
    for (const { process } of this.nodes) process.signal('SIGTERM');
    await Promise.allSettled(this.nodes.map(({ process }) => process.ended()));
  }

  cpuMs() {
    return sum(this.processes.map((process) => process.cpuMs()));
  }

  residentKiB() {
    return sum(this.processes.map((process) => process.kib('VmRSS')));
  }

  vitals() {
    return {
      peakMiB: this.nodes.map(({ process }) => process.kib('VmHWM') / 1024),
      healthySeconds: this.nodes.map((node) => node.healthySeconds),
    };
  }

  /** Waits, for 10 s at most, until the server takes under a fifth of a core. */
  async quiet() {
    for (let look = 0; look < 40; look++) {
      const before = this.cpuMs();
      await sleep(250);
      if (this.cpuMs() - before < 50) return;
    }
  }

  async saved() {
    await sleep(SAVE_DEBOUNCE_MS + 250);
    await this.quiet();
  }

  async stop() {
    await Promise.all(this.processes.map((process) => process.kill()));
  }
}
