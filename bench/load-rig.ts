// A server process on a database of its own, and simulated hosts that call it over HTTP on loopback.
import { spawn } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { type Dispatcher, Pool } from 'undici';
import type { LeasedTask, LeaseReply } from '../core/protocol/work.js';
import { stepsOf } from '../core/reference.js';
import { connect, type Sql } from '../server/database/connect.js';

export const MAIN = fileURLToPath(new URL('../cli/main.js', import.meta.url));

/** What must be undone at the end, last first. */
export const cleanUp: (() => Promise<unknown>)[] = [];

export async function createDatabase(serverUrl: string): Promise<string> {
  const name = `collatz_bench_${randomBytes(4).toString('hex')}`;
  const sql = connect(serverUrl, { max: 1 });
  cleanUp.push(() => sql.end());
  await sql`create database ${sql(name)} template template0 encoding 'UTF8'`;
  cleanUp.push(() => sql`drop database ${sql(name)} with (force)`);
  return Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;
}

export interface Site {
  url: string;
  sql: Sql;
  adminToken: string;
  /** Fetches a public route, and drops the reply. */
  read(path: string): Promise<void>;
  call<Reply>(method: Dispatcher.HttpMethod, path: string, token?: string, body?: unknown): Promise<Reply>;
}

/** `build` is the folder of another built checkout, whose server is then run. */
export async function startSite(databaseUrl: string, build?: string): Promise<Site> {
  const main = build ? join(build, 'dist/cli/main.js') : MAIN;
  const adminToken = randomUUID();
  const server = spawn(process.execPath, [...process.execArgv, main, 'server', '--host', '127.0.0.1', '--port', '0'], {
    env: { ...process.env, DATABASE_URL: databaseUrl, COLLATZ_ADMIN_TOKEN: adminToken },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(server, 'close');
  cleanUp.push(() => (server.kill() ? closed : Promise.resolve()));
  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: server.stderr }).on('line', (line) => {
      const address = /Serving on (http:\/\/[^\s"]+)/.exec(line)?.[1];
      if (address) resolve(address);
      else if (!line.includes('"level":"info"')) console.error(line);
    });
    void closed.then(() => reject(new Error('The server ended.')));
  });
  const http = new Pool(url);
  const sql = connect(databaseUrl, { max: 1 });
  cleanUp.push(() => Promise.all([http.close(), sql.end()]));
  return {
    url,
    sql,
    adminToken,
    async read(path: string): Promise<void> {
      const { statusCode, body } = await http.request({ method: 'GET', path });
      if (statusCode !== 200) throw new Error(`GET ${path}: ${await body.text()}`);
      await once(body.resume(), 'end');
    },
    async call<Reply>(method: Dispatcher.HttpMethod, path: string, token?: string, body?: unknown): Promise<Reply> {
      const headers = { authorization: token && `Bearer ${token}`, 'content-type': 'application/json' };
      const json = typeof body === 'string' ? body : JSON.stringify(body);
      return JSON.parse(await exchange(http, { method, path, headers, body: json }));
    },
  };
}

/** With no streams: the hosts share the machine with the server that they measure, as pgbench does. */
function exchange(http: Pool, request: Dispatcher.DispatchOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let status = 0;
    http.dispatch(request, {
      onRequestStart: () => {},
      onResponseStart: (_, code) => {
        status = code;
      },
      onResponseData: (_, chunk) => void chunks.push(chunk),
      onResponseError: (_, error) => reject(error),
      onResponseEnd: () => {
        const text = Buffer.concat(chunks).toString();
        if (status < 300) resolve(text);
        else reject(new Error(`${request.method} ${request.path}: ${text}`));
      },
    });
  });
}

/** By the unit's start, from its first task until its second. */
const invented = new Map<string, string>();

/** Values of real size that pass the checks on arrival, and that every host agrees on. Only the top claim is true. */
function resultOf({ start, segmentSize, segments }: LeasedTask): string {
  const known = invented.get(start);
  if (known !== undefined && invented.delete(start)) return known;
  const size = BigInt(segmentSize);
  const firstClaim = BigInt(start) + size - 1n;
  const top = stepsOf(firstClaim);
  const total = String(size * BigInt(top >> 1));
  const tallies = segments.map(
    (index) =>
      `{"index":${index},"maxSteps":${index === 0 ? top : top - 1},"maxStart":"${firstClaim + BigInt(index) * size}","totalSteps":"${total}"}`,
  );
  const result = `{"segments":[${tallies.join(',')}]}`;
  invented.set(start, result);
  return result;
}

/** In milliseconds. */
export interface Times {
  lease: number;
  reports: number[];
}

export interface SimulatedHost {
  id: string;
  userId: string;
  /** Leases this many minis at once, and reports the 64 segments of each. */
  work(tasks: number): Promise<Times>;
}

export async function addHost(site: Site, name: string): Promise<SimulatedHost> {
  const { key } = await site.call<{ key: string }>('POST', '/v1/admin/users', site.adminToken, { name });
  const device = { vendor: 'Simulated', name: 'Card', driver: '1' };
  const registration = { deviceId: name, name, appVersion: '1.0.0', device, numbersPerSecond: 1e12 };
  const { id, userId, token } = await site.call<Record<'id' | 'userId' | 'token', string>>(
    'POST',
    '/v1/hosts',
    key,
    registration,
  );
  async function work(max: number): Promise<Times> {
    const asked = performance.now();
    const { tasks, message } = await site.call<LeaseReply>('POST', '/v1/tasks/lease', token, {
      size: 'mini',
      max,
      holding: [],
    });
    const times: Times = { lease: performance.now() - asked, reports: [] };
    if (tasks.length === 0) throw new Error(`${name} got no task: ${message}`);
    for (const task of tasks) {
      const result = resultOf(task);
      const sent = performance.now();
      const { state } = await site.call<{ state: string }>('PUT', `/v1/tasks/${task.id}/result`, token, result);
      if (state !== 'pending' && state !== 'valid') throw new Error(`${name} had a task found ${state}.`);
      times.reports.push(performance.now() - sent);
    }
    return times;
  }
  return { id, userId, work };
}
