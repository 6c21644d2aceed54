export type SaveStatus = 'pending' | 'saved' | 'error';

/**
 * Whether the store holds a document's edits. The server's `saved` covers only those that had
 * reached it. It handles a socket's messages in order, so its answer to a sync step 1 proves that
 * every edit sent before has arrived.
 */
export class SaveState {
  #reported: SaveStatus = 'pending';
  #made = 0;
  #arrived = 0;
  /** For each unanswered sync step 1, how many edits its answer will prove to have arrived. */
  #requests: number[] = [];

  get status(): SaveStatus {
    return this.needsProof ? 'pending' : this.#reported;
  }

  /** The server says `saved`, but may not have had the latest edits. */
  get needsProof() {
    return this.#reported === 'saved' && this.#arrived < this.#made;
  }

  /** A socket's first step 1 proves nothing, since the edits that the server lacks follow it. */
  connected() {
    this.#reported = 'pending';
    this.#requests = [this.#arrived];
  }

  edited() {
    this.#made++;
  }

  reported(status: SaveStatus) {
    this.#reported = status;
  }

  syncRequested() {
    this.#requests.push(this.#made);
  }

  syncAnswered() {
    this.#arrived = this.#requests.shift() ?? this.#arrived;
  }
}
