// A page of 1,000 rows takes tens of milliseconds to describe and write. In slices, it holds no lease up for that long.
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { FastifyReply } from 'fastify';

const SLICE_ROWS = 25;

async function eachSlice<Row, Result>(rows: readonly Row[], work: (slice: Row[]) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < rows.length; at += SLICE_ROWS) {
    if (at > 0) await letOthersRun();
    results.push(work(rows.slice(at, at + SLICE_ROWS)));
  }
  return results;
}

export const mapInSlices = async <Row, Result>(rows: readonly Row[], map: (row: Row) => Result): Promise<Result[]> =>
  (await eachSlice(rows, (slice) => slice.map(map))).flat();

const isLong = (answer: unknown): answer is { rows: unknown[] } =>
  answer instanceof Object && 'rows' in answer && Array.isArray(answer.rows) && answer.rows.length > 4 * SLICE_ROWS;

/** Gives the JSON of an answer that has many `rows`, as its route's schema writes it. Any other answer is left as it is. */
export async function writeInSlices(reply: FastifyReply, answer: unknown): Promise<unknown> {
  if (!isLong(answer)) return answer;
  const written = (rows: unknown[]): string => String(reply.serialize({ ...answer, rows }));
  const frame = written([]);
  const at = frame.indexOf('"rows":[]') + '"rows":['.length;
  const [head, tail] = [frame.slice(0, at), frame.slice(at)];
  const slices = await eachSlice(answer.rows, (slice) => written(slice).slice(head.length, -tail.length));
  reply.type('application/json; charset=utf-8');
  return head + slices.join(',') + tail;
}
