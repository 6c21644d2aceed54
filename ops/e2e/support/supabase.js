import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { jwtVerify, SignJWT } from 'jose';

const MIB = 1 << 20;
const UUID = /^[0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/i;

const failure = (status, code, message) => [status, { code, message, details: null, hint: null }];

/** Supabase's gateway, Auth and PostgREST in front of CodeSync's tables. */
export class Supabase {
  serverKey = `sb_secret_${randomBytes(12).toString('hex')}`;
  /** Answers are cut to this many rows without a sign. */
  maxRows = 1000;
  /** Whether `ops/sql/codesync-expected-revision.sql` has been run. */
  isMigrated = false;
  /** Told the room's id after each save. */
  onSaved = () => {};
  rooms = new Set();
  tables = { room_members: [], code_sessions: [], collaboration_documents: [] };
  #users = new Map();
  #jwtSecret = randomBytes(32);
  #interceptors = new Set();
  #server;

  async start() {
    this.#server = createServer(async (request, response) => {
      const [status, body] = await this.#answer(request).catch((error) => [500, `${error}`]);
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    });
    this.#server.keepAliveTimeout = 0;
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  createUser(metadata = {}) {
    const user = { id: randomUUID(), aud: 'authenticated', user_metadata: metadata };
    this.#users.set(user.id, user);
    return user;
  }

  token(user, lifetimeSeconds = 3600) {
    return new SignJWT({ sub: user.id })
      .setProtectedHeader({ alg: 'HS256' })
      .setExpirationTime(Math.floor(Date.now() / 1000) + lifetimeSeconds)
      .sign(this.#jwtSecret);
  }

  /**
   * Runs `interceptor({ name, query, body, bearer })` before each call is served, until the returned
   * function is called. It may wait, and may return `[status, body]` as the answer. If it sets
   * `call.losesReply`, a save takes effect and the gateway answers 502.
   */
  intercept(interceptor) {
    this.#interceptors.add(interceptor);
    return () => this.#interceptors.delete(interceptor);
  }

  async #answer(request) {
    const { pathname, searchParams } = new URL(request.url, this.url);
    const call = {
      name: pathname.replace(/^\/(rest|auth)\/v1\//, ''),
      query: Object.fromEntries(searchParams),
      body: request.method === 'POST' ? await json(request) : undefined,
      bearer: request.headers.authorization?.replace('Bearer ', ''),
    };
    if (
      request.headers.apikey !== this.serverKey ||
      /Mozilla/.test(request.headers['user-agent'])
    ) {
      return [401, { message: 'Invalid API key' }];
    }
    if (call.body && 'p_expected_revision' in call.body && !this.isMigrated) {
      return failure(404, 'PGRST202', 'Could not find the function');
    }
    for (const interceptor of this.#interceptors) {
      const answer = await interceptor(call);
      if (answer) return answer;
    }
    if (call.name === 'user') return this.#user(call.bearer);
    // The secret key is no JWT, so it belongs in `apikey` alone.
    if (call.bearer) return failure(401, 'PGRST301', 'Invalid JWT');
    if (call.name === 'rpc/persist_collaboration_document') {
      const answer = this.#persist(call.body);
      return call.losesReply ? [502] : answer;
    }
    if (call.name in this.tables) return [200, this.#select(this.tables[call.name], call.query)];
    return failure(404, 'PGRST205', 'Could not find the table');
  }

  async #user(token) {
    const verified = await jwtVerify(token, this.#jwtSecret).catch(() => undefined);
    if (!verified) return [403, { code: 'bad_jwt', message: 'invalid JWT' }];
    const user = this.#users.get(verified.payload.sub);
    return user ? [200, user] : [403, { code: 'user_not_found', message: 'User does not exist' }];
  }

  #select(table, { select, order, limit = Infinity, ...filters }) {
    const passes = (row, [column, filter]) =>
      filter.startsWith('gt.') ? row[column] > filter.slice(3) : `eq.${row[column]}` === filter;
    const rows = table.filter((row) => Object.entries(filters).every((one) => passes(row, one)));
    if (order) rows.sort((one, other) => (one[order] < other[order] ? -1 : 1));
    return rows
      .slice(0, Math.min(limit, this.maxRows))
      .map((row) => Object.fromEntries(select.split(',').map((column) => [column, row[column]])));
  }

  #persist(body) {
    const { p_room_id: room, p_state_base64: state, p_state_bytes: bytes, p_files: files } = body;
    if (files.some(({ content }) => content.includes('\0'))) {
      return failure(400, '22P05', 'unsupported Unicode escape sequence');
    }
    const sizes = files.map(({ content }) => Buffer.byteLength(content));
    const broken = [
      [bytes > 5 * MIB, 'collaboration document exceeds the 5 MiB limit'],
      [state.length > 7_000_000, 'invalid collaboration document encoding'],
      [files.length > 500, 'invalid collaboration file projection'],
      [
        files.some(({ id }, n) => !UUID.test(id) || sizes[n] > MIB),
        'invalid collaboration file entry',
      ],
      [
        sizes.reduce((sum, size) => sum + size, 0) > 5 * MIB,
        'collaboration file projection exceeds the 5 MiB limit',
      ],
    ].find(([isBroken]) => isBroken);
    if (broken) return failure(400, '22023', broken[1]);
    if (!this.rooms.has(room)) return failure(409, '23503', 'violates foreign key constraint');

    const documents = this.tables.collaboration_documents;
    let document = documents.find((row) => row.room_id === room);
    if ('p_expected_revision' in body && body.p_expected_revision !== (document?.revision ?? 0)) {
      return failure(409, 'PT409', 'the room was saved by someone else');
    }
    if (!document) {
      document = { room_id: room, revision: 0 };
      documents.push(document);
    }
    document.state_base64 = state;
    document.updated_at = new Date().toISOString().replace('Z', '123+00:00');
    const contents = new Map(files.map(({ id, content }) => [id.toLowerCase(), content]));
    for (const row of this.tables.code_sessions) {
      if (row.room_id === room && row.type === 'file') row.code = contents.get(row.id) ?? row.code;
    }
    this.onSaved(room);
    return [200, ++document.revision];
  }
}
