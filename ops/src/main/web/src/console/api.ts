import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { currentToken, setToken } from './session';

type Query = Record<string, string | number>;

const REFRESH_MS = 2000;
const DEADLINE_MS = 60_000;

export async function call<T>(method: 'GET' | 'POST', route: string, query: Query): Promise<T> {
  const token = currentToken();
  const search = new URLSearchParams(
    Object.entries(query).map(([name, value]) => [name, `${value}`]),
  );
  const response = await fetch(`/api/${route}?${search}`, {
    method,
    headers: { authorization: `Bearer ${encodeURIComponent(token ?? '')}` },
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch(() => {
    throw new Error('The node does not answer.');
  });
  if (response.status === 401 && token === currentToken()) setToken(null, true);
  const body = await response.json().catch(() => undefined);
  if (!response.ok || !body)
    throw new Error(body?.error ?? `The node answered ${response.status}.`);
  return body;
}

/** Asks again and again while the tab is visible, and keeps the last answer on screen meanwhile. */
export const useLive = <T>(route: string, query: Query = {}) =>
  useQuery({
    queryKey: [route, query],
    queryFn: () => call<T>('GET', route, query),
    refetchInterval: REFRESH_MS,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export interface NodeReport {
  name: string;
  role: string;
  startedAt: string;
  connections: number;
  editsPerSecond: number;
  boards: number;
  degradedBoards: number;
  storeError: string | null;
}

export interface Fleet {
  nodes: NodeReport[];
  lag: { boards: number; entries: number; oldestMs: number } | null;
  store: { failingBoards: number; parkedBoards: number; error: string | null };
  redis: {
    version: string;
    usedBytes: number;
    maxBytes: number;
    evictionPolicy: string;
    appendOnly: boolean;
    lastWriteFailed: boolean;
  } | null;
}

export interface Sample {
  at: number;
  unsaved: number;
  oldestMs: number;
  connections: number;
  editsPerSecond: number;
}

export interface Trend {
  now: number;
  samples: Sample[];
}

interface BoardFacts {
  board: string;
  error: string | null;
  connections: number;
  bytes: number | null;
  maxBytes: number | null;
  unsaved: number;
  oldestUnsavedMs: number;
  savedAt: string | null;
}

export interface BoardRow extends BoardFacts {
  problem: 'failing' | 'parked' | 'late' | 'nearly-full' | null;
}

export interface BoardPage {
  total: number;
  needingAttention: number;
  boards: BoardRow[];
}

export interface Board extends BoardFacts {
  people: { user: string | null; node: string; mayEdit: boolean; since: string }[];
  generation: string;
  compaction: { possible: boolean; pending: boolean };
  position: number;
  failures: number;
  parked: { reason: string; at: string; parts: number; bytes: number }[];
}

export interface Extent {
  first: number;
  firstTime: string;
  last: number;
  lastTime: string;
  gaps: { after: number; before: number; isLoss: boolean; reason: string }[];
}

export interface Change {
  firstPosition: number;
  position: number;
  time: string;
  user: string | null;
  summary: string;
  excerpt: string | null;
}

export interface Changes {
  changes: Change[];
  damage: string[];
}

export interface State {
  position: number;
  time: string;
  content: Record<string, unknown>;
}
