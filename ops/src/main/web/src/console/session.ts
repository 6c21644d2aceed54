import { useSyncExternalStore } from 'react';

const KEY = 'elysion-operator-token';
const listeners = new Set<() => void>();

interface Session {
  token: string | null;
  wasRefused: boolean;
}

let session: Session = { token: localStorage.getItem(KEY), wasRefused: false };

/** Read afresh, so that no request uses a token after another tab has signed out. */
export const currentToken = () => localStorage.getItem(KEY);

export function setToken(token: string | null, wasRefused = false) {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
  readSession(wasRefused);
}

function readSession(wasRefused = false) {
  session = { token: currentToken(), wasRefused };
  for (const listener of listeners) listener();
}

function followOtherTabs() {
  if (currentToken() !== session.token) readSession();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useSession = () => useSyncExternalStore(subscribe, () => session);

/** A link carries its token in the fragment, which browsers never send. */
function signInFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  history.replaceState(null, '', location.pathname + location.search);
  setToken(token);
}

signInFromLink();
addEventListener('hashchange', signInFromLink);
addEventListener('storage', followOtherTabs);
// A page that Back brings out of the browser's cache has missed those events.
addEventListener('pageshow', followOtherTabs);
