const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export const number = (value: number) => NUMBER.format(value);

export const count = (value: number, one: string, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;

export function bytes(value: number) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(value, 1)) / 10));
  return `${number(value / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

export function duration(millis: number) {
  const seconds = Math.max(0, Math.round(millis / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86_400)} days`;
}

export const clock = (time: string | number) => new Date(time).toLocaleTimeString('en-GB');

export const moment = (time: string) =>
  new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });
