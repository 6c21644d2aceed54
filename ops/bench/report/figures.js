/** The figure by which each workload compares the servers. */
export const headlines = {
  workshop: { field: 'usPerEdit', unit: 'µs per edit' },
  drag: { field: 'usPerEdit', unit: 'µs per edit' },
  hall: { field: 'usPerEdit', unit: 'µs per edit' },
  open: { field: 'msPerJoin', unit: 'ms per join' },
  'open-drag': { field: 'msPerJoin', unit: 'ms per join' },
  idle: { field: 'kibPerSocket', unit: 'KiB a socket' },
  'idle-presence': { field: 'kibPerSocket', unit: 'KiB a socket' },
};

export function find(results, server, workload) {
  return results.find((result) => result.server === server && result.workload === workload);
}

/** An overloaded server's cost says little, so the report neither shows nor compares it. */
export const fellBehind = (result) => result?.p50Ms > 10_000;

/** Three significant digits, and nothing for what was not measured. */
export function format(value) {
  if (Array.isArray(value)) return value.map(format).join(' / ');
  if (!Number.isFinite(value)) return '';
  return value.toLocaleString('en-US', {
    maximumSignificantDigits: 3,
    maximumFractionDigits: 2,
    roundingPriority: 'lessPrecision',
  });
}
