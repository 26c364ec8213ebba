// Slow: it tries every start below 2^24.
// The claims by which the glide count's score decides as the definition does: see docs/internals/sieved-count.md.
import t from 'tap';
import { GLIDER_HALVINGS, GLIDER_STEPS } from '../../dist/core/glide.js';
import { greatestExcesses } from '../../dist/engine/sieve/cells.js';
import { GLIDE_RULES, MOST_HEIGHT_IN_A_ROUND } from '../../dist/engine/sieve/glide-rules.js';
import { MOST_STRIP_BITS } from '../../dist/engine/sieve/sweeps.js';

const { oddGain, halvingLoss, rows } = GLIDE_RULES;
/** The first halving at which 3^odd < 2^halvings. */
const fallOf = (odd) => (3n ** BigInt(odd)).toString(2).length;
const upTo = (most) => Array.from({ length: most }, (_, i) => i + 1);

t.test('a start below 2^24 falls at the first halving at which 3^odd < 2^halvings', async (t) => {
  const falls = [1, ...upTo(400).map(fallOf)];
  const exceptions = [];
  for (let n = 2; n < 2 ** 24; n++) {
    let [x, odd, halvings] = [n, 0, 0];
    for (; halvings < falls[odd]; halvings++) [x, odd] = x % 2 ? [(3 * x + 1) / 2, odd + 1] : [x / 2, odd];
    if (x >= n) exceptions.push(n);
  }
  t.strictSame(exceptions, []);
});

t.test('for a larger start, the added ones cannot make up the gap to the next power of two', async (t) => {
  // Each odd value is 2^24 or more, and so adds a factor of at most 1 + 1 / (3 * 2^24).
  t.ok((1 + 1 / (3 * 2 ** 24)) ** 4000 < 1.0001);
  const isClose = (odd) => 3n ** BigInt(odd) * 10_008n >= 10_000n << BigInt(fallOf(odd));
  t.strictSame(upTo(4000).filter(isClose), []);
  t.ok(fallOf(4000) > 6000 + 12, "the follower's limit of halvings");
});

t.test('the score is below 0 just where 3^odd < 2^halvings', async (t) => {
  const score = (odd, halvings) => oddGain * odd - halvingLoss * halvings;
  const isWrong = (odd) => score(odd, fallOf(odd)) >= 0 || score(odd, fallOf(odd) - 1) <= 0;
  t.strictSame(upTo(4000).filter(isWrong), []);
  // An entry rounds up by less than 2^16, and has 4c below that. A seed rounds up by less than 2^8.
  const isMissed = (odd) => fallOf(odd) <= GLIDER_HALVINGS && score(odd, fallOf(odd)) + 2 ** 16 + 48 * 256 + 256 >= 0;
  t.strictSame(upTo(GLIDER_HALVINGS).filter(isMissed), [], 'and so are the entries, as far as the sieve looks');
});

t.test('the sieve looks no further than every glider lasts', async (t) => {
  const glides = upTo(GLIDER_HALVINGS)
    .filter((odd) => fallOf(odd) <= GLIDER_HALVINGS)
    .map((odd) => odd + fallOf(odd));
  t.equal(Math.max(...glides), GLIDER_STEPS - 1);
  t.ok(MOST_STRIP_BITS + 48 * GLIDE_RULES.levels() + 12 <= GLIDER_HALVINGS);
});

t.test('no peak hides from the barrier, or in a round that has none', async (t) => {
  const [up, rowHeight] = [Math.log2(1.5), rows * Math.log2(3)];
  /** Of a walk of so many halvings, from one height to another or below. */
  const highest = (from, halvings, to) =>
    Math.max(...upTo(halvings).map((u) => Math.min(from + up * u, to + halvings - u)));
  t.ok(highest(0, 12, 0) < 4.5);
  t.ok(highest(rowHeight, 48, rowHeight) < MOST_HEIGHT_IN_A_ROUND - 0.1);
  t.ok(highest(rowHeight, 60, 0) < MOST_HEIGHT_IN_A_ROUND - 0.1);
  t.equal(GLIDE_RULES.barrier(2n ** 40n - 1n) < GLIDE_RULES.barrier(2n ** 40n), true);
});

t.test('the bound on the excess is that of the worst path', async (t) => {
  const worst = [];
  const walk = (halvings, odd, excess) => {
    if (halvings > 0 && halvings >= fallOf(odd)) return;
    if (halvings === 24) worst[odd] = Math.max(worst[odd] ?? 0, excess);
    else for (const isOdd of [0, 1]) walk(halvings + 1, odd + isOdd, isOdd ? (3 * excess + 1) / 2 : excess / 2);
  };
  walk(0, 0, 0);
  t.strictSame(
    [...greatestExcesses(GLIDE_RULES, 24)],
    Array.from(worst, (excess) => excess ?? -Infinity),
  );
});
