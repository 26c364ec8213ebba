// Slow: two real workers test their devices, and count 2^27 numbers each.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { contains, fits } from '../support/assertions.js';
import { collatz, scratch } from '../support/cli.js';
import { createDatabase } from '../support/database.js';
import { ADMIN, serverProcess } from '../support/server.js';
import { until, workerProcess } from '../support/worker.js';

/** As Roosendaal lists them: the last records below the start, and the only ones in the range. */
const [START, END] = [12_200_000_000, 12_200_000_000 + 2 ** 27];
const ASSUMED = '--assumes Roosendaal --path-record 8528817511 --glide-record 2788008987';
const FOUND = {
  path: { start: '12327829503', peak: '20722398914405051728' },
  glide: { start: '12235060455', glide: 892 },
};

t.test('two workers go on from an assumed bound, and find the next published records', async (t) => {
  const { location, drop } = await createDatabase();
  t.teardown(drop);
  const server = await serverProcess(t, location.url);
  const env = { COLLATZ_SERVER: server.url, COLLATZ_ADMIN_TOKEN: ADMIN };
  const init = `admin init --glide --start ${START} --end ${END} --mini-size 2^26 ${ASSUMED} --json`;
  const { user } = JSON.parse((await collatz(init.split(' '), env)).stdout);
  const flags = ['--server', server.url, '--key', user.key, '--device', 'cpu'];
  for (const name of ['one', 'two']) workerProcess(t, [...flags, '--name', name, '--data', scratch(t)]);

  for (const [kind, row] of Object.entries(FOUND)) {
    const table = await until(async () => {
      const read = await server.get(`/v1/campaigns/main/records?kind=${kind}`);
      return read.provedBelow === String(END) && read;
    });
    fits(t, table, { rows: [row], assumes: { source: 'Roosendaal', below: String(START) } }, kind);
  }
  const { rows: units } = await server.get('/v1/campaigns/main/units');
  t.equal(units[0].audit, 'passed');

  const records = (format) =>
    collatz(['records', '--server', server.url, '--campaign', 'main', '--kind', 'path', '--format', format]);
  const { stdout } = await records('csv');
  contains(
    t,
    stdout,
    `start,peak,assumes\n12327829503,20722398914405051728,"that every start below ${START} reaches 1`,
  );
  fits(t, await records('bfile'), { status: 2, stdout: '', stderr: /this table begins at 12200000000/ });

  const folder = scratch(t);
  await collatz(['export', '--server', server.url, 'main', '--out', folder]);
  t.equal(readFileSync(join(folder, 'path-records.csv'), 'utf8'), stdout);
  fits(t, await collatz(['records', '--from', folder]), {
    status: 0,
    stdout: /^# The glide records from 12200000000 on\. This assumes .*\n12235060455 892\n$/,
    stderr: /It assumes that every start below 12200000000 reaches 1 .* \(source: Roosendaal\)/,
  });
  const { tables } = JSON.parse(
    (await collatz(['verify', folder, '--sample', '1', '--device', 'cpu', '--json'])).stdout,
  );
  const right = { from: String(START), provedBelow: String(END), fault: null };
  fits(t, tables, [
    { kind: 'path', ...right },
    { kind: 'glide', ...right },
  ]);
});
