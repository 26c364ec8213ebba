// Reads a scheduler request, as BOINC's client/cs_scheduler.cpp writes it.
import { readXml, type XmlElement } from '../../core/boinc/xml.js';
import { InputError } from '../../core/failure.js';
import { type Hardware, hardwareIn, preferenceIn } from './processors.js';

/** A client holds at most 1,000 tasks, and our app writes under 4 KiB of log for each. */
export const MAX_REQUEST_BYTES = 8 * 1024 * 1024;
const MAX_CLIENT_JOBS = 4096;

/** A client names its authenticator within so many bytes. */
const HEAD_BYTES = 1024;
const LOG_LENGTH = 4096;
const DAY_SECONDS = 86_400;

/** A job that the client has ended. */
export interface EndedJob {
  name: string;
  exitStatus: number;
  uploaded: boolean;
  log: string;
}

export interface ClientRequest extends Hardware {
  /** It is 0 until the client has been given one. */
  computerId: number;
  requestNumber: number;
  /** The computer's own id, which outlives a removal of the project. */
  crossProjectId: string;
  /** The best first. */
  platforms: string[];
  /** The key that it trusts for the app. It is empty until the client has been given one. */
  publicKey: string;
  /** How much work it keeps in hand. */
  bufferSeconds: number;
  /** The time by its clock, in seconds since 1970. It is 0 if the client does not say. */
  clockSeconds: number;
  /** The names of the jobs that it still holds. */
  held: Set<string>;
  ended: EndedJob[];
}

/** The state of a result whose files are uploaded. */
const UPLOADED = 5;

const wholeNumber = (value: number): number => Math.floor(Math.min(Math.max(value, 0), 2 ** 31 - 1));

function endedJobOf(result: XmlElement): EndedJob {
  const log = result.text('stderr_out').slice(-LOG_LENGTH);
  return {
    name: result.text('name'),
    exitStatus: result.number('exit_status'),
    uploaded: result.number('state') === UPLOADED,
    log,
  };
}

/** It reads only the head, so that a stranger cannot make the server parse a long request. */
export const authenticatorIn = (body: Buffer): string =>
  readXml(body.subarray(0, HEAD_BYTES), 'scheduler_request').element.text('authenticator');

export function readClientRequest(body: Buffer): ClientRequest {
  const { element: request, whole } = readXml(body, 'scheduler_request');
  // The jobs that it lacks would be taken for lost.
  if (!whole) throw new InputError('The request is cut short.');
  const held = request.first('other_results')?.all('other_result') ?? [];
  const ended = request.all('result');
  if (held.length + ended.length > MAX_CLIENT_JOBS) {
    throw new InputError(`A request may name at most ${MAX_CLIENT_JOBS} tasks.`);
  }
  const days = (name: string): number => Math.max(preferenceIn(request, name), 0);
  return {
    computerId: wholeNumber(request.number('hostid')),
    // A client that is given its id begins to count again.
    requestNumber: request.number('hostid') ? wholeNumber(request.number('rpc_seqno')) : 0,
    crossProjectId: request.first('host_info')?.text('host_cpid') ?? '',
    platforms: [request.text('platform_name'), ...request.all('alt_platform').map((each) => each.text('name'))],
    publicKey: request.text('code_sign_key'),
    bufferSeconds: (days('work_buf_min_days') + days('work_buf_additional_days')) * DAY_SECONDS,
    clockSeconds: request.first('time_stats')?.number('now') ?? 0,
    ...hardwareIn(request),
    held: new Set(held.map((each) => each.text('name'))),
    ended: ended.map(endedJobOf),
  };
}
