import t from 'tap';
import { napMs } from '../../dist/engine/opencl/pipeline.js';
import { ThroughputEstimate } from '../../dist/engine/schedule/throughput-estimate.js';

/** Waits for one job on a clock of its own, as the pipeline does. */
function wait(pace, numbers, trueMs, kind) {
  const { ms, sure } = pace.forecast({ numbers, kind });
  let [now, looks] = [0, 0];
  for (; now < trueMs; looks++) now += napMs(ms - now, sure);
  pace.observe({ numbers, kind }, now, 50);
  return { looks, lateMs: now - trueMs };
}

/** Jobs of 400 ms by the pace, on a device that counts `numbersPerMs`. Gives the wait for the last. */
function work(pace, numbersPerMs, jobs) {
  const waits = Array.from({ length: jobs }, () => {
    const numbers = pace.numbersIn(400);
    return wait(pace, numbers, numbers / numbersPerMs);
  });
  return waits.at(-1);
}

t.test('a steady device is looked at seldom, and never waits long for its next job', async (t) => {
  const { looks, lateMs } = work(new ThroughputEstimate(1e7), 2e9, 10);
  t.ok(looks <= 8, `${looks} looks`);
  t.ok(lateMs <= 2, `${lateMs} ms late`);
});

t.test('a steady device that is given faster work does not wait long either', async (t) => {
  const pace = new ThroughputEstimate(2e9);
  work(pace, 2e9, 3);
  const { lateMs } = wait(pace, 8e11, 320, { another: 'layout' });
  t.ok(lateMs <= 10, `${lateMs} ms late`);
});

t.test('the pace follows a device that another program slows down, and then leaves alone', async (t) => {
  const pace = new ThroughputEstimate(2e9);
  for (const numbersPerMs of [2e9, 1e8, 2e9]) {
    work(pace, numbersPerMs, 6);
    const ratio = pace.numbersIn(1) / numbersPerMs;
    t.ok(ratio > 0.95 && ratio < 1.001, `${ratio} of ${numbersPerMs}`);
  }
});

t.test('a tiny job, which is all overhead, does not slow the pace', async (t) => {
  const pace = new ThroughputEstimate(2e9);
  wait(pace, 1024, 3);
  t.equal(pace.numbersIn(1), 2e9);
});
