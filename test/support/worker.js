// Workers for tests: as processes, or in this process with short pauses, and a relay that can spoil their network.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { planFor } from '../../dist/cli/worker/settings.js';
import { Client } from '../../dist/client/client.js';
import { listDevices } from '../../dist/engine/devices.js';
import { DataDirectory } from '../../dist/worker/storage/data-directory.js';
import { Worker } from '../../dist/worker/worker.js';
import { scratch, startCollatz } from './cli.js';

export const DEVICES = await listDevices();
export const CPU = DEVICES.at(-1);

/** The tally that test/ranges.csv gives for a range, as JSON has it. */
export function tabledTally(start, count) {
  const rows = readFileSync(new URL('../ranges.csv', import.meta.url), 'utf8').split('\n');
  const [, , maxSteps, maxStart, totalSteps] = rows.find((row) => row.startsWith(`${start},${count},`)).split(',');
  return { maxSteps: Number(maxSteps), maxStart, totalSteps };
}

/** Gives what `look` gives, as soon as that is something. */
export async function until(look, what = String(look), seconds = 120) {
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; await sleep(20)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`This never came: ${what}`);
}

let campaigns = 0;

/** A campaign that one host validates alone, and a new user for it. It is paused when the test ends. */
export async function soloCampaign(t, server, start, count, fields) {
  const name = `solo-${++campaigns}`;
  const body = { name, start: String(start), end: String(start + count), quorum: 1, auditRate: 0, ...fields };
  await server.admin('POST', '/v1/admin/campaigns', body);
  t.teardown(() => server.admin('PATCH', `/v1/admin/campaigns/${name}`, { state: 'paused' }).catch(() => {}));
  return { user: await server.addUser(name), read: () => server.get(`/v1/campaigns/${name}`) };
}

/**
 * Stands between a worker and `target`. `spoil(call, forward)` gives the reply, as `{ status, body, headers }`, or
 * nothing to cut the connection. `calls` lists the requests, with their replies.
 */
export async function relay(t, target) {
  const state = { calls: [], spoil: (_, forward) => forward() };
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray().catch(() => [])).toString();
    const call = { method: request.method, path: request.url, body: text && JSON.parse(text), at: performance.now() };
    call.kind = /(lease|result|hosts)$/.exec(call.path)?.[1];
    state.calls.push(call);
    const forward = () =>
      target.call(call.method, call.path, request.headers.authorization?.slice(7), call.body || undefined);
    call.reply = await Promise.resolve(state.spoil(call, forward)).catch(() => undefined);
    if (!call.reply) return request.socket.destroy();
    const { status, body, headers } = call.reply;
    response.writeHead(status, headers instanceof Headers ? {} : headers).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.teardown(() => server.close().closeAllConnections());
  const of = (kind) => state.calls.filter((call) => call.kind === kind);
  const leased = () => of('lease').flatMap((call) => call.reply?.body.tasks ?? []);
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}`, of, leased });
}

const QUICK = { firstPause: 0.02, longestPause: 0.2, heartbeat: 0.1, checkpoint: 0.1 };

/** A worker in this process. `ended` gives nothing, or the error with which it failed. */
export function workerHere(t, url, key, { data = scratch(t), devices = [CPU], settings, intervals, ...options } = {}) {
  const entries = [];
  const at = (level) => (fields, msg) => entries.push({ level, msg, ...fields });
  const log = { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  const directory = new DataDirectory(data);
  const worker = new Worker({
    account: new Client(url, key),
    directory,
    log,
    intervals: { ...QUICK, ...intervals },
    ...options,
  });
  const plans = devices.map((device) => planFor(device, { size: 'mini', ...settings }));
  const ended = directory
    .lock(() => {})
    .then((unlock) => worker.run(plans, [...DEVICES, ...devices]).finally(unlock))
    .catch((error) => error);
  const stop = () => {
    worker.stop();
    return ended;
  };
  t.teardown(stop);
  return { worker, entries, ended, stop, said: (pattern) => entries.find(({ msg }) => pattern.test(msg)) };
}

/** `collatz worker --verbose` as a process, killed when the test ends. `entries()` reads its log so far. */
export function workerProcess(t, args, env) {
  const running = startCollatz(['worker', '--verbose', ...args], env);
  t.teardown(() => {
    running.child.kill('SIGKILL');
    return running.ended;
  });
  const entries = () =>
    running.output.stderr
      .split('\n')
      .slice(0, -1)
      .map((line) => (line.startsWith('{') ? JSON.parse(line) : { msg: line }));
  return { ...running, entries, said: (pattern) => entries().find(({ msg }) => pattern.test(msg)) };
}

/** The tasks in a worker's data directory, each with the `path` of its file. */
export function storedTasks(data) {
  const names = readdirSync(data, { recursive: true }).filter((name) => /task-\w+\.json$/.test(name));
  return names.flatMap((name) => {
    const path = join(data, name);
    try {
      return [{ path, ...JSON.parse(readFileSync(path, 'utf8')).data }];
    } catch (error) {
      // A running worker may have just removed it.
      if (error.code !== 'ENOENT') throw error;
      return [];
    }
  });
}
