import t from 'tap';
import { KNOWN } from '../../dist/engine/calibrate/known-answers.js';
import { timeLongestRun } from '../../dist/engine/calibrate/time-known-run.js';

t.test('the time to build a path does not count as slowness', async (t) => {
  let now = 0;
  t.capture(performance, 'now', () => now);
  let isBuilt = false;
  const prepare = async () => {
    if (!isBuilt) now += 3000;
    isBuilt = true;
  };
  // It does 2^30 numbers in a millisecond.
  async function* scan([{ count }]) {
    await prepare();
    now += Number(count) / 2 ** 30;
    yield [KNOWN.full.runs.find((run) => run.count === count)];
  }
  const { run, seconds } = await timeLongestRun({ prepare, scan }, { kind: 'full', path: 'merged' }, 2);
  t.strictSame([run.count, seconds.toFixed(3)], [2n ** 40n, '1.024']);
});
