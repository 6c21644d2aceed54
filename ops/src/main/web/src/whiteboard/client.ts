import * as decoding from 'lib0/decoding';
import * as encoding from 'lib0/encoding';
import { ObservableV2 } from 'lib0/observable';
import {
  Awareness,
  applyAwarenessUpdate,
  encodeAwarenessUpdate,
  removeAwarenessStates,
} from 'y-protocols/awareness';
import * as sync from 'y-protocols/sync';
import * as Y from 'yjs';
import { SaveState, type SaveStatus } from './saveState';

const SYNC = 0;
const AWARENESS = 1;
const BOARD_FULL = 4;
const RESTORED = 6;
const SAVE_STATE = 7;

const TOO_LARGE = 1009;
const UNAVAILABLE = 1011;
const STALE_COPY = 4409;

const RECONNECT_MS = 1000;

export type Status = 'connecting' | 'offline' | 'denied' | SaveStatus;

export interface Ticket {
  server: string;
  token: string;
}

interface Events {
  status(status: Status): void;
  notice(text: string): void;
  /** The document holds the server's state. Once for each connection. */
  synced(): void;
  disconnected(): void;
  /** The board was rebuilt. This client and its document are done, and new ones take over. */
  stale(): void;
}

/** One document's connection to `/yjs`. */
export class BoardClient extends ObservableV2<Events> {
  readonly doc = new Y.Doc();
  readonly awareness = new Awareness(this.doc);
  readonly #saveState = new SaveState();
  #socket?: WebSocket;
  /** Fixed by the first sync step 2, and named on every later attempt. */
  #generation?: string;
  #isSynced = false;
  #isDestroyed = false;

  /** `getTicket` answers undefined for a denied token, and throws if asking again may help. */
  constructor(
    readonly board: string,
    readonly getTicket: () => Promise<Ticket | undefined>,
  ) {
    super();
    this.doc.on('update', (update, origin) => {
      if (origin === this) return;
      this.#send(SYNC, (encoder) => sync.writeUpdate(encoder, update));
      this.#saveState.edited();
      this.#showSaveState();
    });
    this.awareness.on('update', (changes: Record<string, number[]>, origin: unknown) => {
      if (origin === this) return;
      const update = encodeAwarenessUpdate(this.awareness, Object.values(changes).flat());
      this.#send(AWARENESS, (encoder) => encoding.writeVarUint8Array(encoder, update));
    });
  }

  async connect() {
    if (this.#isDestroyed) return;
    let ticket: Ticket | undefined;
    try {
      ticket = await this.getTicket();
    } catch {
      return this.#retry();
    }
    if (!ticket) this.emit('status', ['denied']);
    else if (!this.#isDestroyed) this.#open(ticket);
  }

  override destroy() {
    this.#isDestroyed = true;
    super.destroy();
    this.doc.destroy();
    this.#socket?.close(1000);
  }

  #open({ server, token }: Ticket) {
    const query = new URLSearchParams({ board: this.board, token, status: '1' });
    if (this.#generation !== undefined) query.set('generation', this.#generation);
    const socket = new WebSocket(`${server}/yjs?${query}`);
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      this.#saveState.connected();
      this.#send(SYNC, (encoder) => sync.writeSyncStep1(encoder, this.doc));
      // Twice, to overtake the clock that the server raised at the last disconnect.
      for (const _ of [1, 2]) this.awareness.setLocalState(this.awareness.getLocalState());
    };
    socket.onmessage = ({ data }) => this.#receive(decoding.createDecoder(new Uint8Array(data)));
    socket.onclose = ({ code }) => this.#closed(code);
    this.#socket = socket;
  }

  #receive(decoder: decoding.Decoder) {
    switch (decoding.readVarUint(decoder)) {
      case SYNC:
        return this.#receiveSync(decoder);
      case AWARENESS:
        return applyAwarenessUpdate(this.awareness, decoding.readVarUint8Array(decoder), this);
      case BOARD_FULL:
        return this.emit('notice', ['The board is full, so your last change was not saved.']);
      case RESTORED:
        return this.emit('notice', ['The board was restored to an earlier state.']);
      case SAVE_STATE:
        return this.#receiveSaveState(JSON.parse(decoding.readVarString(decoder)).status);
    }
  }

  #receiveSync(decoder: decoding.Decoder) {
    const step = decoding.readVarUint(decoder);
    if (step === sync.messageYjsSyncStep1) {
      this.#send(SYNC, (encoder) => sync.readSyncStep1(decoder, encoder, this.doc));
      return;
    }
    sync.readUpdate(decoder, this.doc, this);
    if (step !== sync.messageYjsSyncStep2) return;
    this.#saveState.syncAnswered();
    if (!this.#isSynced) {
      this.#isSynced = true;
      this.#generation ??= this.doc.getMap<string>('meta').get('generation') ?? '';
      this.emit('synced', []);
    }
    this.#showSaveState();
  }

  #receiveSaveState(status: SaveStatus) {
    this.#saveState.reported(status);
    if (this.#saveState.needsProof) {
      this.#saveState.syncRequested();
      this.#send(SYNC, (encoder) => sync.writeSyncStep1(encoder, this.doc));
    }
    this.#showSaveState();
  }

  #showSaveState() {
    if (this.#isSynced) this.emit('status', [this.#saveState.status]);
  }

  #closed(code: number) {
    if (this.#isDestroyed) return;
    this.#isSynced = false;
    const others = [...this.awareness.getStates().keys()].filter((id) => id !== this.doc.clientID);
    removeAwarenessStates(this.awareness, others, this);
    this.emit('disconnected', []);
    if (code === STALE_COPY) return this.emit('stale', []);
    if (code === TOO_LARGE) this.emit('notice', ['That change is too large.']);
    if (code === UNAVAILABLE) this.emit('notice', ['The board could not be loaded.']);
    this.#retry();
  }

  /** The pause never grows, so a tab is back a second after its server, however long that was away. */
  #retry() {
    this.emit('status', ['offline']);
    setTimeout(() => this.connect(), RECONNECT_MS);
  }

  /** What is not sent now goes with the next sync. */
  #send(type: number, write: (encoder: encoding.Encoder) => void) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const encoder = encoding.createEncoder();
    encoding.writeVarUint(encoder, type);
    write(encoder);
    this.#socket.send(encoding.toUint8Array(encoder));
  }
}
