import { servers } from '../servers/catalog.js';
import { scalingChecks } from '../workloads/catalog.js';
import { cell, find, format, measured } from './figures.js';
import { verdicts } from './targets.js';

const COLUMNS = {
  usPerEdit: 'µs per edit',
  redisUsPerEdit: 'of it Redis',
  masterUsPerEdit: 'its busiest master',
  masterCommandsPerEdit: 'Its commands per edit',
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
    .map((field) => `${field} ${[result[field]].flat().map(format).join(' / ')}`);
  const outcome = result.failure ?? (result.fellBehind ? 'fell behind' : figures.join(', '));
  return `run ${result.run}, ${result.server} ${result.workload} ${result.phase}: ${outcome}`;
}

export function tables(results) {
  const sections = [
    ['Results', overview(results)],
    [
      'Targets',
      table(
        ['Workload', 'Server', 'Target', 'Figure', 'Against', 'Ratio', 'Verdict'],
        verdicts(results),
      ),
    ],
    ...measured(results).map((what) => [`${what.workload}, ${what.phase}`, details(results, what)]),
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
  const line = (cells) =>
    `| ${header
      .map((_, column) => cells[column] ?? '')
      .filter(used)
      .join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

const cells = (result, fields) => fields.map((field) => format(result[field] || undefined));

/** The median, and of several runs their range. */
function overview(results) {
  const rows = measured(results).map(({ workload, phase, field, unit }) => {
    const of = (server) => find(results, server, workload, phase);
    const withRange = (server) => {
      const range = of(server)?.runs > 1 && of(server).range[field];
      return cell(of(server), field) + (range ? ` (${range.map(format).join('–')})` : '');
    };
    const overPair = format(of('ours')?.[field] / of('hocuspocus-pair')?.[field]);
    return [`${workload}, ${phase}: ${unit}`, ...Object.keys(servers).map(withRange), overPair];
  });
  return table(
    ['Workload', ...Object.values(servers).map(({ title }) => title), 'Ours ÷ pair'],
    rows,
  );
}

function details(results, { workload, phase }) {
  const fields = Object.keys(COLUMNS).filter((field) => !field.startsWith('master'));
  const rows = Object.entries(servers).flatMap(([server, { title }]) => {
    const result = find(results, server, workload, phase);
    return result && !result.failure && !result.fellBehind
      ? [[title, ...cells(result, fields)]]
      : [];
  });
  return table(['Server', ...fields.map((field) => COLUMNS[field])], rows);
}

function scaling(results) {
  const fields = [
    'usPerEdit',
    'redisUsPerEdit',
    'masterUsPerEdit',
    'masterCommandsPerEdit',
    'p50Ms',
    'p99Ms',
    'maxMs',
    'peakMiB',
    'generatorCores',
  ];
  const rows = Object.entries(scalingChecks).flatMap(([name, check]) => {
    const { baseline } = check;
    const [server] = check.servers;
    const result = find(results, server, name);
    if (!result || result.failure || result.steps) return [];
    if (result.fellBehind) return [[name, 'fell behind']];
    const growth = (field) => format(result[field] / find(results, server, baseline)?.[field]);
    const ratios = ['usPerDelivery', 'masterUsPerEdit', 'p99Ms'].map(growth);
    return [[name, ...cells(result, fields), baseline, ...ratios]];
  });
  const titles = fields.map((field) => COLUMNS[field]);
  return table(
    ['Check', ...titles, 'Baseline', 'CPU per delivery ÷ its', 'Busiest master ÷ its', 'p99 ÷ its'],
    rows,
  );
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
    .map(
      ({ server, workload, phase, failure }) =>
        `- ${server}, ${workload}, ${phase}: ${failure.split('\n')[0]}`,
    )
    .join('\n');
}
