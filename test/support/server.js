import { once } from 'node:events';
import { buildApp } from '../../dist/server/app.js';
import { BACKGROUND_JOBS } from '../../dist/server/features.js';
import { startCollatz } from './cli.js';
import { testDatabase } from './database.js';

export const ADMIN = 'the-admin-token-of-the-tests';

let devices = 0;

/** What a worker sends to register. */
export const hostBody = (fields = {}) => ({
  deviceId: `device-${++devices}`,
  name: `host ${devices}`,
  appVersion: '1.0.0',
  device: { vendor: 'Acme', name: 'Card 1', driver: '1.0' },
  numbersPerSecond: 1e12,
  directNumbersPerSecond: 1e11,
  ...fields,
});

/** Calls to the server at `url`, over real HTTP. */
export function clientOf(url) {
  /** Any reply, as `{ status, headers, body }`. */
  async function call(method, path, token, body, headers = {}) {
    const reply = await fetch(url + path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await reply.text();
    const json = text !== '' && reply.headers.get('content-type')?.includes('json');
    return { status: reply.status, headers: reply.headers, body: json ? JSON.parse(text) : text };
  }
  /** The body of a reply that must be a success. */
  async function ok(method, path, token, body) {
    const reply = await call(method, path, token, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${reply.status} ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
  /** The rows of each page of a list. `path` must have a query. */
  async function pages(path, token, after) {
    const { rows, next } = await ok('GET', after ? `${path}&after=${after}` : path, token);
    return next === null ? [rows] : [rows, ...(await pages(path, token, next))];
  }
  return {
    url,
    pages,
    call,
    ok,
    get: (path, token) => ok('GET', path, token),
    admin: (method, path, body) => ok(method, path, ADMIN, body),
    /** `{ id, name, key }` */
    addUser: (name, fields) => ok('POST', '/v1/admin/users', ADMIN, { name, ...fields }),
    /** `{ id, token, userId }` */
    addHost: (user, fields) => ok('POST', '/v1/hosts', user.key, hostBody(fields)),
    /** The whole reply to a host that asks for one mini, or for what `fields` say. */
    lease: (host, fields) =>
      call('POST', '/v1/tasks/lease', host.token, { size: 'mini', max: 1, holding: [], ...fields }),
  };
}

/**
 * A listening server in this process, on a new database. Its clock stands still until `clock.advance(seconds)` or
 * `clock.set(time)`, and its background jobs run only on `runJobs()`. `options` are those of `buildApp`.
 */
export async function testServer(t, options = {}) {
  const { sql, location } = await testDatabase(t);
  let time = Date.parse('2030-01-10T12:00:00Z');
  const clock = {
    now: () => new Date(time),
    advance: (seconds) => (time += seconds * 1000),
    set: (text) => (time = Date.parse(text)),
  };
  const built = await buildApp({ sql, adminToken: ADMIN, now: clock.now, ...options });
  const url = await built.app.listen({ host: '127.0.0.1', port: 0 });
  t.teardown(() => built.app.close());
  const runJobs = async () => {
    for (const job of BACKGROUND_JOBS) await job.run(built.context);
  };
  return { ...built, ...clientOf(url), sql, location, clock, runJobs };
}

/** `collatz server` as a process of its own, with the real clock. It is killed when the test ends. */
export async function serverProcess(t, databaseUrl, args = [], env = {}) {
  const running = startCollatz(['server', '--port', '0', ...args], {
    COLLATZ_ADMIN_TOKEN: ADMIN,
    ...(databaseUrl && { DATABASE_URL: databaseUrl }),
    ...env,
  });
  t.teardown(() => {
    running.child.kill('SIGKILL');
    return running.ended;
  });
  for (;;) {
    const url = /Serving on (http:\/\/[^\s"]+)/.exec(running.output.stderr)?.[1];
    if (url) return { ...running, ...clientOf(url) };
    const next = await Promise.race([once(running.child.stderr, 'data'), running.ended]);
    if ('status' in next) throw new Error(`The server ended: ${next.stderr}`);
  }
}
