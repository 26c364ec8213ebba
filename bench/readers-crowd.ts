// A thread of callers who each ask for one of the heaviest public routes again and again, until a message stops them.
import { once } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Pool } from 'undici';

export interface Crowd {
  url: string;
  callers: number;
  /** A `*` becomes a time that nobody has asked for, so that no shared answer fits. */
  paths: string[];
}

/** For each path, the milliseconds of each reply with status 200, and the number of others. */
export type CrowdTimes = Record<string, { served: number[]; refused: number }>;

const { url, callers, paths } = workerData as Crowd;
const port = parentPort as MessagePort;
const http = new Pool(url);
const times: CrowdTimes = {};
let stopped = false;

async function keepAsking(path: string): Promise<void> {
  times[path] ??= { served: [], refused: 0 };
  const own = times[path];
  while (!stopped) {
    const since = new Date(Date.now() - (20 + Math.random()) * 86_400_000).toISOString();
    const began = performance.now();
    const { statusCode, body } = await http.request({ method: 'GET', path: path.replace('*', since) });
    await once(body.resume(), 'end');
    if (statusCode === 200) own.served.push(performance.now() - began);
    else own.refused++;
  }
}

port.once('message', () => {
  stopped = true;
});
await Promise.all(Array.from({ length: callers }, (_, i) => keepAsking(paths[i % paths.length] as string)));
await http.close();
port.postMessage(times);
