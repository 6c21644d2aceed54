import { setTimeout as sleep } from 'node:timers/promises';

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(share * values.length) - 1)];
}

/** Runs `work`, and returns its window and the CPU time that everyone took meanwhile. */
export async function metered(server, work) {
  const read = () => {
    const { user, system } = process.cpuUsage();
    const masters = server.redis.map((master) => master.cpuMs());
    return { at: performance.now(), all: server.cpuMs(), masters, own: (user + system) / 1000 };
  };
  const commandsBefore = await server.commandCounts();
  const before = read();
  await work();
  const after = read();
  const [wallMs, cpuMs, ownMs] = ['at', 'all', 'own'].map((name) => after[name] - before[name]);
  const mastersCpuMs = after.masters.map((ms, n) => ms - before.masters[n]);
  const mastersCommands = (await server.commandCounts()).map(
    (count, n) => count - commandsBefore[n],
  );
  const load = {
    serverCores: cpuMs / wallMs,
    generatorCores: ownMs / wallMs,
    generatorShare: ownMs / (ownMs + cpuMs),
  };
  return { from: before.at, to: after.at, wallMs, cpuMs, mastersCpuMs, mastersCommands, load };
}

/** Meters each window of a load that began just now. `meanwhile(seconds)` runs during each. */
export async function meteredWindows(server, windows, meanwhile) {
  const began = performance.now();
  const results = [];
  for (const { after, seconds } of windows) {
    await sleep(Math.max(0, began + after * 1000 - performance.now()));
    const wait = () => Promise.all([sleep(seconds * 1000), meanwhile?.(seconds)]);
    results.push(await metered(server, wait));
  }
  return results;
}
