import { STATUS_CODES } from 'node:http';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { Failure, InputError } from '../core/failure.js';
import { quoted } from '../core/numbers.js';
import { isUnavailable } from './database/connect.js';
import { describeInvalid } from './invalid-input.js';

/** A refusal with its status. The message goes to the caller. */
export class HttpError extends Failure {
  constructor(
    readonly statusCode: number,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }
}

/** The row that a query found, or a 404 that names what was asked for. */
export function found<Row>(row: Row | undefined, kind: string, name: string): Row {
  if (row === undefined) throw new HttpError(404, `There is no ${kind} ${quoted(name)}.`);
  return row;
}

function refusalOf(error: FastifyError): HttpError {
  if (error instanceof HttpError) return error;
  if (error.validation) return new HttpError(400, describeInvalid(error));
  if (error.statusCode === 415) return new HttpError(415, 'Send JSON, with "Content-Type: application/json".');
  if (error.statusCode !== undefined && error.statusCode < 500) return new HttpError(error.statusCode, error.message);
  if (error.statusCode === 503 || isUnavailable(error))
    return new HttpError(503, 'The database is not answering. Try again shortly.', 5);
  if (error instanceof InputError) return new HttpError(400, error.message);
  return new HttpError(500, 'The server failed on this request. Its log has the cause.');
}

/** The one place where an error becomes a reply. */
export function replyWithError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): void {
  const { statusCode, message, retryAfterSeconds } = refusalOf(error);
  if (statusCode === 500) request.log.error({ err: error }, 'request failed');
  if (statusCode === 503 && !(error instanceof HttpError))
    request.log.warn({ cause: error.message || error.code }, 'database unavailable');
  if (statusCode === 401) reply.header('www-authenticate', 'Bearer');
  if (retryAfterSeconds !== undefined) reply.header('retry-after', retryAfterSeconds);
  reply.code(statusCode).type('application/json').send({ statusCode, error: STATUS_CODES[statusCode], message });
}

export function refuseUnknownRoute(request: FastifyRequest): never {
  const path = request.url.replace(/\?.*/, '');
  throw new HttpError(404, `There is no route ${request.method} ${quoted(path)}. /docs lists the routes.`);
}
