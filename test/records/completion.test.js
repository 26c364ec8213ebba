// Slow: it completes ranges below 2^20 some twenty times, down to the weakest finds.
import fc from 'fast-check';
import t from 'tap';
import { factsOf, isClimber } from '../../dist/core/sieve.js';
import { sievedCount } from '../../dist/core/tally/sieved.js';
import { complete } from '../../dist/records/complete.js';
import { withThreads } from '../../dist/records/threads.js';
import { everyStart } from '../support/every-start.js';

const BELOW = 2 ** 20;
const truth = everyStart(BELOW);
const FINDS = sievedCount.reference({ start: 1n, count: BigInt(BELOW - 1) }).finds.map((find) => factsOf(find));

const line = ({ start, steps, strength }) => `${start} ${steps} ${strength}`;
const between = (from, below) => ({ start: BigInt(from), count: BigInt(below) - BigInt(from) });

async function completed(threads, range, strength, finds) {
  const found = new Set();
  await complete({ range, strength }, finds, threads, (value) => found.add(line(value)));
  return [...found].sort();
}

function tried(from, below, least) {
  const lines = [];
  for (let start = from; start < below; start++) {
    const [steps, strength] = [truth.steps[start], truth.strength[start]];
    if (strength >= least) lines.push(line({ start, steps, strength }));
  }
  return lines.sort();
}

/** The starts of that strength which links lead to from `root`, forwards and backwards, one link at a time. */
function filledFrom(root, below, least) {
  const seen = new Map([[root.start, root]]);
  for (const { start, steps, strength } of seen.values()) {
    const odd = start % 2n === 1n;
    for (const next of [
      odd && { start: (3n * start + 1n) / 2n, steps: steps - 2, strength: strength - 2 },
      !odd && { start: start / 2n, steps: steps - 1, strength: strength + 3 },
      { start: 2n * start, steps: steps + 1, strength: strength - 3 },
      start % 3n === 2n && { start: (2n * start - 1n) / 3n, steps: steps + 2, strength: strength + 2 },
    ]) {
      if (next && next.strength > least - 42 && next.start < below << 13n) seen.set(next.start, next);
    }
  }
  return [...seen.values()].filter(({ start, strength }) => start < below && strength >= least);
}

await withThreads({ threads: 2 }, async (threads) => {
  await t.test('completion lists every start below 2^20 of strength -30 or more, and no other', async (t) => {
    const expected = tried(3, BELOW, -30);
    t.strictSame(await completed(threads, between(3, BELOW), -30, FINDS), expected);
    for (const tight of [189375n, 666111n]) t.ok(expected.includes(line(factsOf(tight))), `${tight} is among them`);
  });

  await t.test('without the finds it misses starts, also some that are no climbers', async (t) => {
    const found = new Set(await completed(threads, between(3, BELOW), -30, []));
    const missed = tried(3, BELOW, -30).filter((start) => !found.has(start));
    t.ok(missed.some((start) => !isClimber(BigInt(start.split(' ')[0]))));
  });

  await t.test('it agrees with trying every start, for any range and strength', async (t) => {
    const start = fc.integer({ min: 3, max: BELOW });
    const cases = fc.tuple(start, start, fc.integer({ min: -28, max: -5 }));
    for (const [a, b, strength] of fc.sample(cases, { seed: 2, numRuns: 20 })) {
      const [from, below] = [Math.min(a, b), Math.max(a, b)];
      const found = await completed(threads, between(from, below), strength, FINDS);
      t.strictSame(found, tried(from, below, strength), `${from} to ${below} at ${strength}`);
    }
  });

  await t.test('among large values it reaches what single links reach', async (t) => {
    for (const start of [100759293214567n, 28019077177231758495n]) {
      const root = factsOf(start);
      const [below, strength] = [4n * start, root.strength - 1];
      const expected = filledFrom(root, below, strength).map(line).sort();
      t.ok(expected.length > 1);
      t.strictSame(await completed(threads, between(3, below), strength, [root]), expected, `around ${start}`);
    }
  });

  await t.test('it refuses a strength that the finds do not cover', async (t) => {
    await t.rejects(completed(threads, between(3, BELOW), -31, FINDS), /do not cover strength -31/);
    await t.rejects(completed(threads, between(3, 2n ** 40n + 1n), -20, FINDS), /do not cover strength -20/);
  });
});
