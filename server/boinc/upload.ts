// Takes a job's output. Its results are reported before the upload is acknowledged, and no file is kept, so any server
// on the database can take it. BOINC's client/file_xfer.cpp writes the request.
import { hash } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { type JobOutput, jobOutput, MAX_OUTPUT_BYTES } from '../../core/boinc/job.js';
import { readXml, type XmlFields } from '../../core/boinc/xml.js';
import { InputError } from '../../core/failure.js';
import { resultRequest } from '../../core/protocol/work.js';
import { WRONG_GUESSES } from '../auth/authenticate.js';
import { limiterOf } from '../auth/rate-limit.js';
import type { App, Context } from '../context.js';
import { HttpError } from '../errors.js';
import { refuseLongLists } from '../work/large-results.js';
import { type ClientHost, noteOutput, readClientHost } from './client-hosts.js';
import { findTicketHolder } from './credentials.js';
import { reportUnlessDone } from './ended-jobs.js';
import { parseOutputName } from './jobs.js';

const HEADER_BYTES = 4096;
export const MAX_UPLOAD_BYTES = HEADER_BYTES + MAX_OUTPUT_BYTES;

/** The header ends with this, and the file's bytes follow. No tag is closed after them. */
const DATA = '<data>\n';

function outputIn(file: Buffer): JobOutput {
  try {
    return jobOutput.parse(JSON.parse(file.toString()));
  } catch {
    throw new InputError("The file is not the app's output.");
  }
}

const statusOf = (error: unknown): number | undefined => {
  if (error instanceof HttpError) return error.statusCode;
  return error instanceof InputError || error instanceof z.ZodError ? 400 : undefined;
};

/** A result that is refused must not keep the others from counting. One that is malformed fails its task. */
async function reportOne(context: Context, host: ClientHost, id: string, result: unknown): Promise<void> {
  try {
    refuseLongLists(result);
    await reportUnlessDone(context, host, id, resultRequest.parse(result));
  } catch (error) {
    const status = statusOf(error);
    if (status !== 400 && status !== 413) throw error;
    const message = `Its result was refused. ${(error as Error).message}`.slice(0, 1000);
    await reportUnlessDone(context, host, id, { segments: [], error: { message } });
  }
}

/** It throws a 429 or a 503 if the client should try again, and any other refusal if it should not. */
export async function takeUpload(context: Context, request: FastifyRequest, body: Buffer): Promise<XmlFields> {
  const dataAt = body.subarray(0, HEADER_BYTES).indexOf(DATA);
  const { element: header } = readXml(body.subarray(0, dataAt < 0 ? HEADER_BYTES : dataAt), 'data_server_request');
  // No part of a file is kept, so the client always sends it whole.
  if (header.first('get_file_size')) return { status: 0, file_size: 0 };
  const upload = header.first('file_upload');
  const about = upload?.first('file_info');
  if (!upload || !about || dataAt < 0) throw new InputError('The request has no file.');

  const job = parseOutputName(about.text('name'));
  const user = job && (await findTicketHolder(context.sql, { ...job, ticket: about.text('xml_signature') }));
  if (!job || !user) {
    await limiterOf(request.server as App, WRONG_GUESSES).count(request);
    throw new HttpError(403, "This is not a task of this host, or the account's password or key has changed.");
  }
  const file = body.subarray(dataAt + DATA.length);
  if (hash('md5', file) !== upload.text('md5_cksum')) throw new HttpError(503, 'The file was damaged on its way.');
  const output = outputIn(file);
  const host = await readClientHost(context.sql, job.hostId);
  const countedOn = await noteOutput({ context, request, user }, host, job.jobName, output);
  for (const { id, result } of output.results) await reportOne(context, { ...host, countedOn }, id, result);
  return { status: 0 };
}
