// Slow: it builds and runs many kernels.
import fc from 'fast-check';
import t from 'tap';
import { StepLimitError } from '../../dist/core/reference.js';
import { glideCount } from '../../dist/core/tally/glide.js';
import { selfTest } from '../../dist/engine/calibrate/known-answers.js';
import { countRange, countRanges } from '../../dist/engine/count.js';
import { brokenKernels, cpuEngine, needsOpenCl, openClDevice, testEngine } from '../support/engine.js';
import { GLIDE_RANGES, glideRow, glideSummaryOf, startWithLinks } from '../support/glide-ranges.js';
import { stripsAgree } from '../support/strips.js';

const seed = 20261230;
const SIEVE = { kind: 'glide', path: 'sieve' };
const DIRECT = { kind: 'glide', path: 'direct' };
/** As on a GPU that is not NVIDIA's: a group's threads share their stacks. */
const AS_A_TEAM = { soloThreads: false };

const ways = [
  ['the sieve', needsOpenCl, openClDevice, SIEVE, {}, 2n ** 36n],
  ['the sieve in teams', needsOpenCl, openClDevice, SIEVE, AS_A_TEAM, 2n ** 30n],
  ['the direct path', needsOpenCl, openClDevice, DIRECT, {}, 2n ** 30n],
  ["the CPU engine's sieve", {}, cpuEngine, SIEVE, {}, 2n ** 30n],
  ["the CPU engine's direct path", {}, cpuEngine, DIRECT, {}, 2n ** 26n],
];

// Gliders are too rare for random ranges to hold any. So starts are made from their first links: a random walk that is
// drawn toward a height, and then toward another. They hover, climb past every barrier, or climb and fall at once.
const heights = fc.integer({ min: 0, max: 45 });
const walks = fc.tuple(heights, heights, fc.double({ min: 0, max: 1, noNaN: true }), fc.infiniteStream(fc.nat(9)));
function startOf(bits, [first, second, turn, noise]) {
  let height = 0;
  const links = Array.from({ length: bits - 1 }, (_, place) => {
    const isOdd = height < 1 || height < (place < turn * bits ? first : second) !== (noise.next().value === 0);
    height += isOdd ? Math.log2(1.5) : -1;
    return Number(isOdd);
  });
  return startWithLinks(links) + (1n << BigInt(bits - 1));
}

const ofEveryLength = Array.from({ length: 128 }, (_, i) => {
  const starts = fc.sample(walks, { seed: seed + i, numRuns: 12, unbiased: true }).map((walk) => startOf(i + 1, walk));
  return [...new Set(starts)].map((start) => ({ start, count: 1n }));
})
  .flat()
  .sort((a, b) => Number(a.start - b.start));
const byDefinition = ofEveryLength.map((range) => ({ ...range, tally: glideCount.reference(range) }));

t.test('the starts of every length have many gliders', async (t) => {
  t.ok(byDefinition.filter(({ tally }) => tally.gliders > 0n).length > 100);
});

async function givesRow(t, engine, row, method) {
  t.equal(glideSummaryOf(row, await countRange(engine, row, method)), row.summary, `${row.count} from ${row.start}`);
}

for (const [name, needs, device, method, settings, longest] of ways) {
  t.test(name, needs, async (t) => {
    const engine = await testEngine(t, { settings }, device);
    for (const row of GLIDE_RANGES.filter(({ count }) => count <= longest)) await givesRow(t, engine, row, method);
    const counted = await countRanges(engine, ofEveryLength, method);
    t.strictSame(counted, byDefinition, 'agrees with the definition on starts of every length');
    await t.resolves(selfTest(engine, 'glide'), 'gives the known answers');
    t.equal((await engine.usage()).redone, 0);
  });
}

for (const [name, needs, device, method] of ways.filter(([, , , , settings]) => settings !== AS_A_TEAM)) {
  t.test(`${name} hands what passes its step limit to BigInt, and names a start that never falls`, needs, async (t) => {
    const settings = { deviceStepLimit: 360, leftCapacity: 0.1, stepLimit: 1638 };
    const engine = await testEngine(t, { settings }, device);
    await givesRow(t, engine, glideRow(2n ** 64n - 2n ** 25n, 2n ** 26n), method);
    const usage = await engine.usage();
    t.ok(usage.numbers.bigint > 13n);
    t.equal(usage.redone > 0, device !== cpuEngine, 'more than one job can hand over');
    const error = await countRange(engine, { start: 2602714556700227000n, count: 1000n }, method).catch((e) => e);
    t.ok(error instanceof StepLimitError);
    t.equal(error.start, 2602714556700227743n, 'the glide record of 1639 steps');
  });
}

t.test('a job whose list is full is done again, exactly', needsOpenCl, async (t) => {
  const engine = await testEngine(t, { settings: { listRoom: 0.002 } });
  await givesRow(t, engine, glideRow(2n ** 24n, 2n ** 24n), SIEVE);
  const { numbers, redone } = await engine.usage();
  t.strictSame([numbers.sieve, redone > 0], [0n, true]);
});

t.test('strips of every size, each with its own ragged part, give what the direct path gives', needsOpenCl, (t) =>
  stripsAgree(t, {
    kind: 'glide',
    seed,
    numRuns: 1,
    leastStrips: 130,
    count: 2n ** 19n,
    firsts: fc.oneof(fc.bigInt(1n, 2n ** 26n), fc.bigInt(2n ** 60n, 2n ** 127n)),
  }),
);

t.test('the self-test finds a sieve that forgets how high a start has been', needsOpenCl, async (t) => {
  const right = 'max(scoring->top, scoring->score)';
  const kernelDirectory = brokenKernels(t, 'sieve/glide/rules.h', right, '0');
  const engine = await testEngine(t, { kernelDirectory });
  await givesRow(t, engine, glideRow(2n ** 71n, 2n ** 24n), SIEVE);
  await t.rejects(selfTest(engine, 'glide'), /The sieve path of the glide count gave finds none/);
});
