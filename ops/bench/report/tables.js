import { servers } from '../servers/catalog.js';
import { scalingChecks } from '../workloads/catalog.js';
import { fellBehind, find, format, headlines } from './figures.js';
import { verdicts } from './targets.js';

const COLUMNS = {
  usPerEdit: 'µs per edit',
  redisUsPerEdit: 'of it Redis',
  editsPerSecond: 'Edits/s',
  msPerJoin: 'ms per join',
  allSyncedSeconds: 'All synced, s',
  kibPerSocket: 'KiB a socket',
  p50Ms: 'p50, ms',
  p99Ms: 'p99, ms',
  maxMs: 'Max, ms',
  peakMiB: 'Peak MiB',
  healthySeconds: 'Healthy, s',
  serverCores: 'Server, cores',
  generatorCores: 'Generator, cores',
  generatorShare: 'Its share of CPU',
  generatorLateP99Ms: 'Its p99 lateness, ms',
};

export function progressLine(result) {
  const figures = Object.keys(COLUMNS)
    .filter((field) => result[field])
    .map((field) => `${field} ${format(result[field])}`);
  return `${result.server} ${result.workload}: ${result.failure ?? figures.join(', ')}`;
}

export function tables(results) {
  const sections = [
    ['Results', overview(results)],
    [
      'Targets',
      table(['Workload', 'Target', 'Ours', 'Against', 'Ratio', 'Verdict'], verdicts(results)),
    ],
    ...Object.keys(headlines).map((workload) => [workload, details(results, workload)]),
    ['Scaling', scaling(results)],
    ["One node's highest edit rate", capacity(find(results, 'ours', 'capacity'))],
    ['Failures', failures(results)],
    ['Machine', [...new Set(results.map((result) => result.machine))].join('\n\n')],
  ];
  return sections
    .filter(([, body]) => body)
    .map(([title, body]) => `### ${title}\n\n${body}\n`)
    .join('\n');
}

/** Leaves out the columns that are empty. */
function table(header, rows) {
  if (rows.length === 0) return '';
  const used = (_, column) => rows.some((row) => row[column]);
  const line = (cells) => `| ${cells.filter(used).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

const cells = (result, fields) => fields.map((field) => format(result[field] || undefined));

function overview(results) {
  const rows = Object.entries(headlines).map(([workload, { field, unit }]) => {
    const of = (server) => find(results, server, workload);
    const cell = (server) => {
      if (of(server)?.failure) return 'failed';
      return fellBehind(of(server)) ? 'fell behind' : format(of(server)?.[field]);
    };
    const isComparable = !fellBehind(of('ours')) && !fellBehind(of('relay'));
    const overRelay = isComparable ? format(of('ours')?.[field] / of('relay')?.[field]) : '';
    return [`${workload}: ${unit}`, ...Object.keys(servers).map(cell), overRelay];
  });
  return table(
    ['Workload', ...Object.values(servers).map(({ title }) => title), 'Ours ÷ relay'],
    rows.filter((row) => row.slice(1).some(Boolean)),
  );
}

function details(results, workload) {
  const rows = Object.entries(servers).flatMap(([server, { title }]) => {
    const result = find(results, server, workload);
    return result && !result.failure ? [[title, ...cells(result, Object.keys(COLUMNS))]] : [];
  });
  return table(['Server', ...Object.values(COLUMNS)], rows);
}

function scaling(results) {
  const fields = [
    'usPerEdit',
    'redisUsPerEdit',
    'p50Ms',
    'p99Ms',
    'maxMs',
    'peakMiB',
    'generatorCores',
  ];
  const rows = Object.entries(scalingChecks).flatMap(([name, { baseline }]) => {
    const result = find(results, 'ours', name);
    if (!result || result.failure || result.steps) return [];
    const growth = (field) => format(result[field] / find(results, 'ours', baseline)?.[field]);
    return [[name, ...cells(result, fields), baseline, growth('usPerDelivery'), growth('p99Ms')]];
  });
  const titles = fields.map((field) => COLUMNS[field]);
  return table(['Check', ...titles, 'Baseline', 'CPU per delivery ÷ its', 'p99 ÷ its'], rows);
}

function capacity(result) {
  if (!result?.steps) return '';
  const fields = [
    'editsPerSecond',
    'p99Ms',
    'usPerEdit',
    'redisUsPerEdit',
    'serverCores',
    'generatorCores',
    'generatorLateP99Ms',
  ];
  const rows = result.steps
    .toSorted((a, b) => a.offered - b.offered)
    .map((step) => [format(step.offered), step.held ? 'yes' : 'no', ...cells(step, fields)]);
  const steps = table(['Offered', 'Held', ...fields.map((field) => COLUMNS[field])], rows);
  return `${format(result.offered)} edits a second.\n\n${steps}`;
}

function failures(results) {
  return results
    .filter((result) => result.failure)
    .map(({ server, workload, failure }) => `- ${server}, ${workload}: ${failure.split('\n')[0]}`)
    .join('\n');
}
