import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { quickJvm } from './node.js';

export const MiB = 1 << 20;

/** Sizes the JVM as a container of 512 MiB does. */
export const smallJvm = { JAVA_OPTS: '-XX:MaxRAM=512m' };

/** For tests that do not measure the whole process, in which the optimising compiler counts. */
export const smallQuickJvm = { JAVA_OPTS: `${smallJvm.JAVA_OPTS} ${quickJvm.JAVA_OPTS}` };

export const hitsOf = (node, limit) => node.metric(`limit_hits_total{limit="${limit}"}`);

function statusOf(node, field) {
  const status = readFileSync(`/proc/${node.process.pid}/status`, 'utf8');
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)[1]);
}

/** The most memory that the process has ever had resident, in bytes. */
export const peakRssOf = (node) => statusOf(node, 'VmHWM') * 1024;

/** Its resident pages of files, such as the JVM's code. A container at its limit drops those. */
export const mappedFilesOf = (node) => statusOf(node, 'RssFile') * 1024;

/** What a node holds after a full garbage collection. Memory is in bytes. */
export async function vitalsOf(node) {
  const { pid } = node.process;
  const jcmd = join(dirname(readlinkSync(`/proc/${pid}/exe`)), 'jcmd');
  const { stdout } = await promisify(execFile)(jcmd, [`${pid}`, 'GC.class_histogram']);
  return {
    heap: Number(/^Total\s+\d+\s+(\d+)/m.exec(stdout)[1]),
    native: await node.metric('native_memory_bytes'),
    rss: statusOf(node, 'VmRSS') * 1024,
    threads: statusOf(node, 'Threads'),
    files: readdirSync(`/proc/${pid}/fd`).length,
    boards: await node.metric('rooms'),
  };
}

export async function subscriptionsOf(redis) {
  const clients = `${await redis.command('CLIENT', 'LIST')}`;
  return [...clients.matchAll(/ s?sub=(\d+)/g)].reduce((sum, [, count]) => sum + Number(count), 0);
}
