// Keeps readers from starving leases and reports. A reader is any GET of data but the admin's: anyone can send one, or
// can sign up for a key. Readers are served a few at a time, so they hold few of the database's connections, and put
// few replies in a lease's way. While hosts are calling, they also rest between turns.
import { setTimeout as sleep } from 'node:timers/promises';
import rateLimit from '@fastify/rate-limit';
import type { FastifyRequest } from 'fastify';
import type { App, Context } from '../context.js';
import { HttpError } from '../errors.js';
import { type Question, SharedAnswers } from './shared-answers.js';
import { writeInSlices } from './slices.js';
import { Turns } from './turns.js';

const READERS_AT_ONCE = 2;
/** While hosts are calling, each place rests this many times as long as it has worked. */
const READER_REST = 3;
const SCAN_REST = 1;
/** So that one reader who waited for a lock, or for a silent database, does not shut the others out. */
const LONGEST_REST_MS = 2000;
/** Hosts count as calling until none has for this long. */
const QUIET_MS = 50;

/** Gives the answer to a question that needs a scan. Await one before asking the next. */
export type Share = <Answer>(question: Question<Answer>) => Promise<Answer>;

declare module 'fastify' {
  interface FastifyRequest {
    /** Only on the routes of readers. */
    share: Share;
  }
}

class HostCalls {
  private underWay = 0;
  private lastEnded = -Infinity;

  async count<T>(call: () => T): Promise<Awaited<T>> {
    this.underWay++;
    try {
      return await call();
    } finally {
      this.underWay--;
      this.lastEnded = performance.now();
    }
  }

  /** Waits for up to `ms`, as long as hosts keep calling. */
  async giveWay(ms: number): Promise<void> {
    const until = performance.now() + Math.min(ms, LONGEST_REST_MS);
    while (performance.now() < until && (this.underWay > 0 || performance.now() < this.lastEnded + QUIET_MS)) {
      await sleep(Math.min(QUIET_MS, until - performance.now()));
    }
  }
}

/** Runs `serve` in a turn. It gives the turn up while it waits for a scan, so that quick readers can pass it. */
async function inTurn<T>(request: FastifyRequest, turns: Turns, answers: SharedAnswers, serve: () => T) {
  // One visitor can have a whole IPv6 network of addresses.
  const address = rateLimit.normalizeIP(request.ip);
  let endTurn: (() => void) | undefined;
  async function takeTurn(): Promise<void> {
    endTurn = await turns.take(address);
    if (request.socket.destroyed) throw new HttpError(408, 'The caller has gone.');
  }
  async function waitFor<Answer>(scan: Promise<Answer>): Promise<Answer> {
    endTurn?.();
    endTurn = undefined;
    const answer = await scan;
    await takeTurn();
    return answer;
  }
  request.share = (question) => answers.get(question, { address, waitFor });
  try {
    await takeTurn();
    return await serve();
  } finally {
    endTurn?.();
  }
}

/** Applies to every route that is added to `app` from here on. */
export function putWorkFirst(app: App, context: Context): void {
  const hosts = new HostCalls();
  const turns = new Turns(READERS_AT_ONCE, (ms) => hosts.giveWay(READER_REST * ms));
  const answers = new SharedAnswers(context, new Turns(1, (ms) => hosts.giveWay(SCAN_REST * ms)));
  app.decorateRequest('share');
  app.addHook('onRoute', (route) => {
    const { handler, method, url, config } = route;
    const reads = (method === 'GET' || method === 'HEAD') && /^\/(v1\/(?!admin\/)|stats\/|docs\/(json|yaml))/.test(url);
    if (reads) {
      route.handler = (request, reply) =>
        inTurn(request, turns, answers, async () => writeInSlices(reply, await handler.call(app, request, reply)));
    } else if (config?.confirmsHost) {
      route.handler = (request, reply) => hosts.count(() => handler.call(app, request, reply));
    }
  });
}
