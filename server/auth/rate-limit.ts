import type { FastifyRequest } from 'fastify';
import type { App } from '../context.js';
import { HttpError } from '../errors.js';

export interface Limit {
  /** What is counted, in the plural, for the refusal's sentence. */
  what: string;
  max: number;
  seconds: number;
  /** Whom it is counted against. The default is the caller's address. */
  by?: (request: FastifyRequest) => string;
}

export interface Limiter {
  /** Counts the request, and throws a 429 if it is one too many. */
  count(request: FastifyRequest): Promise<void>;
  /** Throws a 429 if the limit is used up, and counts nothing. */
  check(request: FastifyRequest): Promise<void>;
}

/** Each server process counts for itself. */
export function createLimiter(app: App, { what, max, seconds, by }: Limit): Limiter {
  const create = () => app.createRateLimit({ max, timeWindow: seconds * 1000, ...(by && { keyGenerator: by }) });
  let consult = create();
  const enforce = async (request: FastifyRequest, increment: boolean): Promise<void> => {
    const state = await consult(request, { increment });
    if (state.isAllowed || !state.isExceeded) return;
    if (state.ttlInSeconds > seconds) {
      // The clock has been set back, and the windows that it began would not end until it catches up.
      consult = create();
      return enforce(request, increment);
    }
    throw new HttpError(429, `Too many ${what}: try again in ${state.ttlInSeconds} seconds.`, state.ttlInSeconds);
  };
  return { count: (request) => enforce(request, true), check: (request) => enforce(request, false) };
}
