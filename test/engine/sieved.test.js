// Slow: it builds and runs many kernels.
import fc from 'fast-check';
import t from 'tap';
import { StepLimitError } from '../../dist/core/reference.js';
import { sievedCount } from '../../dist/core/tally/sieved.js';
import { selfTest } from '../../dist/engine/calibrate/known-answers.js';
import { countRange } from '../../dist/engine/count.js';
import { fits, nonEmpty } from '../support/assertions.js';
import { brokenKernels, cpuEngine, needsOpenCl, openClDevice, testEngine } from '../support/engine.js';
import { SIEVED_RANGES, sievedRow, summaryOf } from '../support/sieved-ranges.js';
import { stripsAgree } from '../support/strips.js';

const seed = 20261227;
const SIEVE = { kind: 'sieved', path: 'sieve' };
const DIRECT = { kind: 'sieved', path: 'direct' };
/** As on a GPU that is not NVIDIA's: a group's threads share their stacks. */
const AS_A_TEAM = { soloThreads: false };

const ways = [
  ['the sieve', needsOpenCl, openClDevice, SIEVE, {}, 2n ** 30n],
  ['the sieve in teams', needsOpenCl, openClDevice, SIEVE, AS_A_TEAM, 2n ** 30n],
  ['the direct path', needsOpenCl, openClDevice, DIRECT, {}, 2n ** 30n],
  ["the CPU engine's sieve", {}, cpuEngine, SIEVE, {}, 2n ** 30n],
  ["the CPU engine's direct path", {}, cpuEngine, DIRECT, {}, 2n ** 24n],
];

const draw = (arbitrary, offset) => fc.sample(arbitrary, { seed: seed + offset, numRuns: 1, unbiased: true })[0];
const startOf = (bits) => fc.bigInt(1n << BigInt(bits - 1), (1n << BigInt(bits)) - 1n);
const within128Bits = (start, count) => ({ start, count: start + count > 2n ** 128n ? 2n ** 128n - start : count });

const ofEveryLength = Array.from({ length: 128 }, (_, i) => {
  const range = within128Bits(draw(startOf(i + 1), i), draw(fc.bigInt(20_000n, 60_000n), i));
  return { range, tally: sievedCount.reference(range) };
});

async function givesRow(t, engine, row, method) {
  t.equal(summaryOf(row, await countRange(engine, row, method)), row.summary, `${row.count} from ${row.start}`);
}

for (const [name, needs, device, method, settings, longest] of ways) {
  t.test(name, needs, async (t) => {
    const engine = await testEngine(t, { settings }, device);
    for (const row of nonEmpty(SIEVED_RANGES.filter(({ count }) => count <= longest)))
      await givesRow(t, engine, row, method);

    const tallies = [];
    for (const { range } of ofEveryLength) tallies.push(await countRange(engine, range, method));
    t.strictSame(
      tallies,
      ofEveryLength.map(({ tally }) => tally),
      'agrees with the definition from starts of every length',
    );
    await t.resolves(selfTest(engine, 'sieved'), 'gives the known answers');
    t.equal((await engine.usage()).redone, 0);
  });

  t.test(`${name} hands what passes its step limit to BigInt, and names a start that never ends`, needs, async (t) => {
    const limits = { deviceStepLimit: 700, leftCapacity: 0.1, stepLimit: 2455 };
    const engine = await testEngine(t, { settings: { ...settings, ...limits } }, device);
    await givesRow(t, engine, sievedRow(2n ** 71n, 2n ** 20n), method);
    const usage = await engine.usage();
    t.ok(usage.numbers.bigint > 13n);
    t.equal(usage.redone > 0, device !== cpuEngine, 'more than one job can hand over');
    const error = await countRange(engine, { start: 28019077177231758000n, count: 1000n }, method).catch((e) => e);
    t.ok(error instanceof StepLimitError);
    t.equal(error.start, 28019077177231758495n, 'the delay record of 2456 steps');
  });
}

t.test('a job whose list of climbers is full is done again, exactly', needsOpenCl, async (t) => {
  const engine = await testEngine(t, { settings: { listRoom: 0.01 } });
  await givesRow(t, engine, sievedRow(2n ** 71n, 2n ** 24n), SIEVE);
  fits(t, await engine.usage(), { numbers: { sieve: 0n } });
});

t.test('a start that is undecided after the last level is finished in BigInt', needsOpenCl, async (t) => {
  const engine = await testEngine(t, { settings: { sieveLevels: 2 } });
  await givesRow(t, engine, sievedRow(2n ** 71n, 2n ** 24n), SIEVE);
  const { numbers, redone } = await engine.usage();
  t.strictSame([numbers.bigint > 100n, redone], [true, 0]);
});

t.test('within 32 KiB, groups of 256 and little memory, the tally is the same', needsOpenCl, async (t) => {
  const limits = { localBytes: 32 << 10, groupSize: 256, allocationBytes: 16 << 20 };
  const settings = { ...AS_A_TEAM, sieveGroupSize: 256 };
  const engine = await testEngine(t, { limits, memoryBytes: 48 << 20, portable: true, settings });
  await givesRow(t, engine, sievedRow(2n ** 71n, 2n ** 28n), SIEVE);
  const usage = await engine.usage();
  fits(t, usage, { redone: 0, settings: { sieveGroupSize: 128 } });
  t.ok(usage.memoryBytes <= 48 << 20, `${usage.memoryBytes} bytes`);
});

t.test('strips of every size, each with its own ragged part, give what the direct path gives', needsOpenCl, (t) =>
  stripsAgree(t, {
    kind: 'sieved',
    seed,
    numRuns: 2,
    leastStrips: 40,
    count: 2n ** 17n,
    firsts: fc.integer({ min: 30, max: 127 }).chain(startOf),
  }),
);

t.test('the self-test finds a fault that only long strips show', needsOpenCl, async (t) => {
  const kernelDirectory = brokenKernels(t, 'sieve/tables.cl', 'scores | (uint)(step >> 32)', 'scores');
  const engine = await testEngine(t, { kernelDirectory });
  await givesRow(t, engine, sievedRow(2n ** 71n, 2n ** 20n), SIEVE);
  await t.rejects(selfTest(engine, 'sieved'), /The sieve path of the sieved count gave climbers \d+ .* 1699 is right/);
});
