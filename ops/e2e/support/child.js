import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { until } from './eventually.js';

const scratch = mkdtempSync(join(tmpdir(), 'elysion-e2e-'));
const running = new Set();

process.on('exit', () => {
  for (const child of running) child.signalGroup('SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));

// Only the toolchain is inherited: a developer's own DATABASE_URL must never reach a test's node.
const toolchain = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(PATH|HOME|LANG|TMPDIR|JAVA_HOME|XDG_CACHE_HOME|ELYSION_PAGES_CACHE|MAVEN_.*)$/.test(name),
  ),
);

/** A new folder that is removed when the test file ends. */
export const tempFolder = () => mkdtempSync(join(scratch, 'run-'));

// Below the system's own range, where an outgoing connection could take the port of a server that
// restarts.
const FIRST_PORT = 11_000;
const PORTS_PER_FILE = 100;
let block;
let portsTried = 0;

/** A server on that port, or nothing if it is taken. */
async function occupy(port) {
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
    return server;
  } catch (error) {
    if (error.code !== 'EADDRINUSE') throw error;
  }
}

/** Test files run at once. Each owns a block of ports, by holding the first until it ends. */
async function reserveBlock(first) {
  const holder = await occupy(first);
  holder?.unref();
  return holder ? first : reserveBlock(first + PORTS_PER_FILE);
}

export async function freePort() {
  block ??= reserveBlock(FIRST_PORT);
  const port = (await block) + 1 + (portsTried++ % (PORTS_PER_FILE - 1));
  const server = await occupy(port);
  if (!server) return freePort();
  await once(server.close(), 'close');
  return port;
}

/** A process in a group of its own, which never outlives the test file. */
export class Child {
  stdout = [];
  stderr = [];
  /** Both streams, in the order of arrival. */
  output = [];
  /** `{code, signal}`, once it has ended and its output is read. */
  exit;
  /** Whether any of its children was still running then. They are killed. */
  leftChildren;
  #process;

  constructor(command, args, { env = {}, cwd = tempFolder() } = {}) {
    this.#process = spawn(command, args, {
      cwd,
      env: { ...toolchain, ...env },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    running.add(this);
    for (const stream of ['stdout', 'stderr']) {
      createInterface({ input: this.#process[stream] }).on('line', (line) => {
        this[stream].push(line);
        this.output.push(line);
      });
    }
    this.#process.on('error', (error) => this.output.push(String(error)));
    this.#process.on('close', (code, signal) => {
      running.delete(this);
      this.leftChildren = this.signalGroup('SIGKILL');
      this.exit = { code, signal };
    });
  }

  get pid() {
    return this.#process.pid;
  }

  signal(name) {
    this.#process.kill(name);
  }

  /** Signals it and its children, as Ctrl-C in a terminal does. False if none is left. */
  signalGroup(name) {
    if (this.exit || !this.#process.pid) return false;
    try {
      return process.kill(-this.#process.pid, name);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
      return false;
    }
  }

  ended(timeoutMs = 60_000) {
    return until(() => this.exit, timeoutMs);
  }

  kill() {
    this.signalGroup('SIGKILL');
    return this.ended();
  }

  /** Like `until`, but fails with the process's output, and at once if it ends. */
  async until(probe, timeoutMs) {
    const found = await until(() => this.exit ?? probe(), timeoutMs).catch(() => undefined);
    if (found && !this.exit) return found;
    throw new Error(`Never happened: ${probe}\n${this.output.slice(-60).join('\n')}`);
  }
}
