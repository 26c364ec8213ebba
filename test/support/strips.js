// The sieve counts many strips in one pass. Short ranges that lie a strip apart reach the long strips at little cost.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { countRanges } from '../../dist/engine/count.js';
import { testEngine } from './engine.js';

/** For strips of 24 to 48 bits, from one of `firsts` on: in each, `count` numbers less its own ragged edges. */
export async function stripsAgree(t, { kind, firsts, count, leastStrips, seed, numRuns }) {
  const engine = await testEngine(t);
  const edge = fc.bigInt(0n, 2n).map((step) => step * 9999n);
  const edges = fc.array(fc.tuple(edge, edge), { minLength: leastStrips, maxLength: 270 });
  for (let stripBits = 24; stripBits <= 48; stripBits++) {
    const agree = fc.asyncProperty(firsts, edges, async (first, cuts) => {
      const ranges = cuts.map(([front, back], strip) => ({
        start: first + (BigInt(strip) << BigInt(stripBits)) + front,
        count: count - front - back,
      }));
      const counted = (path) => countRanges(engine, ranges, { kind, path });
      assert.deepEqual(await counted('sieve'), await counted('direct'));
    });
    await fc.assert(agree, { seed: seed + stripBits, numRuns, unbiased: true, endOnFailure: true });
  }
  t.equal((await engine.usage()).redone, 0);
}
