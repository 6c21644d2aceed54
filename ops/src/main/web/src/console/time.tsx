import { useSyncExternalStore } from 'react';
import { duration } from './format';

/** A `Date` header has whole seconds and takes time to arrive, so a smaller difference means nothing. */
const LEAST_SKEW_MS = 5000;

let skewMs = 0;

/** The times on the pages are the nodes', so their ages must not depend on the browser's clock. */
export function noteServerTime(response: Response, askedAt: number) {
  const date = Date.parse(response.headers.get('date') ?? '');
  if (Number.isNaN(date) || Date.now() - askedAt > LEAST_SKEW_MS) return;
  skewMs = Math.abs(date - Date.now()) > LEAST_SKEW_MS ? date - Date.now() : 0;
}

function everySecond(listener: () => void) {
  const timer = setInterval(listener, 1000);
  return () => clearInterval(timer);
}

/** How long ago a time was. It keeps counting while nothing else on the page changes. */
export function Age({ of }: { of: string }) {
  return useSyncExternalStore(everySecond, () => duration(Date.now() + skewMs - Date.parse(of)));
}
