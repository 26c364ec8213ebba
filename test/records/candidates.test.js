// Slow: completion over 24 doublings, and several commands.
// Candidates from the finds of a small count, against the records that a program found by trying every start.
import t from 'tap';
import { findCandidates } from '../../dist/records/candidates.js';
import { tableFromFinds } from '../../dist/records/extend.js';
import { fits, matches } from '../support/assertions.js';
import { collatz } from '../support/cli.js';
import { scannedFolder } from '../support/folders.js';
import { pathOf, trueSievedTally } from '../support/sieved.js';
import { TRIED_RECORDS } from '../support/tried-records.js';

const BOUND = 2 ** 19;
const withSteps = (start) => ({ start: BigInt(start), steps: pathOf(BigInt(start)).steps });
const startsOf = (candidates) => candidates.map(({ start }) => String(start));
const recordsBetween = (from, to) => TRIED_RECORDS.delay.filter((start) => start >= from && start < to);

t.test('each candidate has its true steps, and more than all before it', async (t) => {
  const finds = trueSievedTally(1, BOUND).finds.map(BigInt);
  const table = await tableFromFinds('delay', { count: 'sieved', start: 1n }, { below: BigInt(BOUND), finds });
  // The second stretch begins at 2^36, and rests on the climbers of the first.
  const all = await findCandidates(table, finds, 2n ** 40n, { effort: 1, threads: 1 });
  t.strictSame(
    all,
    all.map(({ start }) => withSteps(start)),
  );
  const rising = [table.rows.at(-1), ...all];
  t.strictSame(
    all.filter(({ start, steps }, at) => start <= rising[at].start || steps <= rising[at].steps),
    [],
  );
  t.ok(all.at(-1).start >= 2n ** 39n && all.at(-1).start < 2n ** 40n, 'they go on to the end');
  t.strictSame(startsOf(all.filter(({ start }) => start < 2 ** 25)), recordsBetween(BOUND, 2 ** 25));
  const below = all.at(-12).start;
  t.strictSame(await findCandidates(table, finds, below, { effort: 1, threads: 2 }), all.slice(0, -12));

  // One strong find, from a folder beyond a gap, gives the records that descend from it.
  const further = await findCandidates(table, [...finds, 63728127n], 2n ** 29n, { effort: 1 });
  t.strictSame(startsOf(further), recordsBetween(BOUND, 2 ** 29));
});

t.test('the command begins at the first gap, calls nothing a record, and says when there is no table', async (t) => {
  const [low, high] = [await scannedFolder(t, 1, 2 ** 17), await scannedFolder(t, 2 ** 18, BOUND)];
  const run = (...args) => collatz(['candidates', '--from', ...args]);
  const expected = recordsBetween(2 ** 17, 2 ** 20).map((start) => ({ start, steps: withSteps(start).steps }));

  const json = await run(high, low, '--below', '2**20', '--json');
  t.strictSame([json.status, JSON.parse(json.stdout)], [0, expected]);
  matches(
    t,
    json.stderr,
    /ends below 131072, at 353 steps. The candidates have more. They are not proved to be records/,
  );
  const lines = expected.map(({ start, steps }) => `${start} ${steps}\n`).join('');
  fits(t, await run(low, '--below', '2**20'), { status: 0, stdout: lines });
  fits(t, await run(low, '--below', '1000', '--json'), {
    status: 0,
    stdout: '[]\n',
    stderr: /no candidate lies below 1000/,
  });
  fits(t, await run(high, '--below', '2**20'), { status: 1, stdout: '', stderr: /prove no delay table to beat/ });
  fits(t, await run(low, '--below', '2**129'), { status: 2, stderr: '--below must be from 1 to 2^128.\n' });
  const glides = await scannedFolder(t, 1, 1000, { kind: 'glide' });
  fits(t, await run(glides, '--below', '2**20'), {
    status: 2,
    stderr: 'What the folders hold is a glide count, which proves no delay records, but only: glide, path.\n',
  });
});
