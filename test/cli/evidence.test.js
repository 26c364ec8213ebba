// What several result folders prove together. Nothing here opens a device.
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { basisOf, reachForTables } from '../../dist/cli/evidence/basis.js';
import { readEvidence } from '../../dist/cli/evidence/evidence.js';
import { rangeOfShard } from '../../dist/cli/results/shards.js';
import { FailureNotes } from '../../dist/engine/failure-notes.js';
import { failsWith, fits, lacks } from '../support/assertions.js';
import { scratch } from '../support/cli.js';
import { A_CARD, changeManifest, exportedFolder, manifestIn, scannedFolder } from '../support/folders.js';
import { sievedTallyWithout, trueSievedTally } from '../support/sieved.js';

const ROW = 2 ** 16;
const END = 6 * ROW;
const ONCE = 'It assumes that no find was missed: each range was counted once.';

async function basis(paths, to, data = scratch(t)) {
  const evidence = await readEvidence(paths, data);
  const { found, restsOn, whatToCount } = basisOf(evidence, reachForTables(evidence, to), to);
  return { below: Number(found.below), finds: found.finds.map(String).sort((a, b) => a - b), restsOn, whatToCount };
}

const provedBelow = (below, restsOn, whatToCount) => ({
  ...{ below, finds: trueSievedTally(1, below).finds },
  ...{ restsOn, whatToCount },
});

t.test('the shards of any range cover it once, and are nearly equal', async (t) => {
  const plans = fc.tuple(fc.bigInt(1n, 2n ** 100n), fc.integer({ min: 0, max: 90 }), fc.nat(), fc.nat(199));
  for (const [start, bits, odd, more] of fc.sample(plans, { seed: 5, numRuns: 200 })) {
    const of = more + 1;
    const count = BigInt(of) + (2n ** BigInt(bits) * BigInt(odd)) / 2n ** 31n;
    const shards = Array.from({ length: of }, (_, index) => rangeOfShard({ start, count, shard: { index, of } }));
    const even = Number(count) / of;
    t.strictSame(
      [
        [...shards.map((shard) => shard.start), start + count],
        shards.filter((shard) => shard.count < 1n || Math.abs(Number(shard.count) - even) > 1 + even / 32),
      ],
      [[start, ...shards.map((shard) => shard.start + shard.count)], []],
    );
  }
  // Shards of different releases must fit together.
  t.strictSame(rangeOfShard({ start: 1n, count: 2n ** 32n - 1n, shard: { index: 1, of: 3 } }), {
    start: 85n * 2n ** 24n,
    count: 86n * 2n ** 24n,
  });
});

t.test('shards prove the range in any order, and a missing or unfinished one ends the proof', async (t) => {
  const all = scratch(t);
  const shard = (index, options) => scannedFolder(t, 1, END, { shard: { index, of: 3 }, ...options });
  const shards = await Promise.all([0, 1, 2].map((index) => shard(index, { path: join(all, `shard-${index}`) })));
  for (const paths of [shards.toReversed(), [all], [all, shards[1]]]) {
    t.strictSame(await basis(paths), provedBelow(END, ONCE));
  }
  const command = (index, out) => `collatz scan 1 ${END - 1} --sieved --out ${out} --shard ${index}/3`;
  t.strictSame(
    await basis([shards[2], shards[0]]),
    provedBelow(2 * ROW, ONCE, `Shard 1 of 3 is missing. Count it: ${command(1, 'DIR')}`),
  );
  t.equal(
    (await basis([shards[0]])).whatToCount,
    `Shard 1 of 3 is missing. Also missing or unfinished: 2. Count shard 1 first: ${command(1, 'DIR')}`,
  );
  fits(t, await basis(shards.slice(0, 2)), { below: 4 * ROW, whatToCount: /^Shard 2 of 3 is missing/ });
  fits(t, await basis(shards.slice(1)), { below: 1, whatToCount: /^Shard 0 of 3 is missing/ });
  t.strictSame(await basis([shards[2], shards[0]], BigInt(ROW)), provedBelow(ROW, ONCE));
  const unfinished = await shard(1, { upTo: 3 * ROW });
  fits(t, await basis([shards[0], unfinished, shards[2]]), {
    ...provedBelow(3 * ROW, ONCE),
    whatToCount: /is unfinished. Finish it: collatz scan 1 393215 --sieved --out .* --shard 1\/3$/,
  });
});

t.test('a gap, and a row that waits for an audit, end the proof until another folder has them', async (t) => {
  const voted = 'It assumes that no find was missed: each range was counted by 2 voters who agreed.';
  const [low, high] = [await exportedFolder(t, [1, ROW, 2 * ROW]), await exportedFolder(t, [3 * ROW, END])];
  const gap = (start, count) => `the gap: collatz scan ${start} ${count} --sieved --out DIR`;
  t.strictSame(
    await basis([high, low]),
    provedBelow(2 * ROW, voted, `No folder has 131072. Count ${gap(2 * ROW, ROW)}`),
  );
  t.equal((await basis([low], 200_000n)).whatToCount, `No folder has 131072. Count ${gap(2 * ROW, 68_928)}`);
  const checksOf = (index) => ({ audit: ['passed', 'waiting', 'none'][index] });
  const waiting = await exportedFolder(t, [1, 2 * ROW, 3 * ROW, END], { checksOf });
  fits(t, await basis([waiting]), { below: 2 * ROW, whatToCount: /the row at 131072 waits for an audit/ });
  const filler = await scannedFolder(t, 2 * ROW, 3 * ROW);
  const weakest = 'It assumes that no find was missed: the least checked range was counted once.';
  t.strictSame(await basis([high, filler, low]), provedBelow(END, weakest));
  t.strictSame(await basis([waiting, filler]), provedBelow(END, weakest));
  t.strictSame(await basis([high, filler, low], BigInt(2 * ROW)), provedBelow(2 * ROW, voted));
});

t.test('a row that is in doubt in part is not used', async (t) => {
  const folder = changeManifest(await exportedFolder(t, [1, 100, 200]), (manifest) => {
    manifest.campaign.doubtedFrom = manifest.covered.confirmedBelow = '150';
    manifest.citation = manifest.citation.replace('below 200.', 'below 200, confirmed only below 150.');
  });
  fits(t, await basis([folder]), { below: 100, whatToCount: /the row at 100 waits for an audit or a recount/ });
});

t.test('folders that overlap must agree, however their rows are cut', async (t) => {
  const scan = await scannedFolder(t, 1, 4 * ROW);
  for (const borders of [
    [1, ROW, END],
    [1000, 50_000, 3 * ROW, 200_000, END],
    [4 * ROW - 1, END],
  ]) {
    fits(t, await basis([await exportedFolder(t, borders), scan]), { below: END, whatToCount: undefined });
  }
  const refused = async (borders, tallyOf, how) => {
    const other = await exportedFolder(t, borders, { tallyOf });
    const { message } = await failsWith(t, basis([scan, other]), /disagree/);
    t.strictSame(new Set(message.split(/ and | disagree on /)), new Set([scan, other, `${how}.`]));
  };
  const oneMore = (at) => (start, end) => {
    const tally = trueSievedTally(start, end);
    return start === at ? { ...tally, totalSteps: String(Number(tally.totalSteps) + 1) } : tally;
  };
  await refused([ROW, 2 * ROW], oneMore(ROW), `the ${ROW} numbers from ${ROW}: they differ in total_steps`);
  await refused([ROW, 3 * ROW], oneMore(ROW), `the ${2 * ROW} numbers from ${ROW}: they differ in total_steps`);
  await refused(
    [ROW, 150_000, 3 * ROW],
    oneMore(150_000),
    `the ${2 * ROW} numbers from ${ROW}: they differ in total_steps`,
  );
  const hiding = (start, end) => sievedTallyWithout(start, end, 35655);
  await refused([30_000, 40_000], hiding, 'the 10000 numbers from 30000: only the first has the find 35655');
  await failsWith(t, basis([scan, await exportedFolder(t, [1, 100], { kind: 'full' })]), /Give folders of one kind/);
});

t.test('what a card has counted is not used after it fails a check, though another folder may be', async (t) => {
  const [data, scan] = [scratch(t), await scannedFolder(t, 1, 2 * ROW)];
  new FailureNotes(data).add({ ...A_CARD, name: 'Card 2' });
  fits(t, await basis([scan], undefined, data), { below: 2 * ROW });
  new FailureNotes(data).add(A_CARD);
  fits(t, await basis([scan], undefined, data), { below: 1, whatToCount: /has failed a check since. Count it again/ });
  fits(t, await basis([scan, await exportedFolder(t, [1, ROW])], undefined, data), { below: ROW });
});

t.test('cards of one model are told apart, but a folder does not publish their UUIDs', async (t) => {
  const data = scratch(t);
  const [failing, sound] = ['GPU-1111', 'GPU-2222'].map((uuid) => ({ ...A_CARD, uuid }));
  const runs = [failing, sound].map((card) => new FailureNotes(data).tested(card));
  lacks(t, JSON.stringify(runs), 'GPU-');
  new FailureNotes(data).add(failing);
  const notes = new FailureNotes(data);
  t.strictSame(
    [...runs, notes.tested(failing)].map((run) => ['card', 'driver'].filter((suspect) => notes.since(run, suspect))),
    [['card', 'driver'], ['driver'], []],
  );
});

t.test('a folder says how each range was checked, and cannot say more than its rows do', async (t) => {
  const checksOf = (index) => [{ quorum: 3 }, { quorum: 1 }, { audit: 'passed' }][index];
  const mixed = () => exportedFolder(t, [1, 101, 301, 601], { checksOf });
  const { checked, citation } = manifestIn(await mixed());
  t.strictSame(checked, [
    { how: 'counted once', voters: 1, audited: false, start: '101', end: '301', numbers: '200' },
    { how: 'voters agreed', voters: 2, audited: true, start: '301', end: '601', numbers: '300' },
    { how: 'voters agreed', voters: 3, audited: false, start: '1', end: '101', numbers: '100' },
  ]);
  fits(t, { citation }, { citation: /601. The least checked range was counted once. A test/ });
  for (const [change, fault] of [
    [(manifest) => manifest.checked.shift(), /checked is not that of the rows/],
    [(manifest) => (manifest.citation = citation.replace('counted once', 'validated')), /the citation does not say/],
  ]) {
    await failsWith(t, basis([changeManifest(await mixed(), change)]), fault);
  }
});

t.test('a folder above an assumed bound says so, and only a glide count may assume one', async (t) => {
  const [start, end] = [2 ** 24, 2 ** 24 + 1000];
  const assumes = { below: BigInt(start), source: 'A book', pathRecord: 6631675n };
  const above = (kind = 'glide') => exportedFolder(t, [start, end], { kind, assumes });
  const folder = await above();
  const assumed = `that every start below ${start} reaches 1 and that 6631675 is the last path record there (source: A book)`;
  fits(t, await basis([folder]), {
    below: end,
    restsOn: `It assumes ${assumed}, and that no find was missed: each range was counted by 2 voters who agreed.`,
  });
  fits(t, manifestIn(folder).checked[0], { how: 'assumed', source: 'A book', start: '1', end: String(start) });
  const changed = async (change) => basis([changeManifest(await above(), ({ campaign }) => change(campaign.assumes))]);
  await failsWith(
    t,
    changed((own) => (own.source = 'Another')),
    /the citation does not say/,
  );
  await failsWith(
    t,
    changed((own) => (own.pathRecord = String(start))),
    /campaign.assumes.* malformed/,
  );
  await failsWith(t, basis([await above('sieved')]), /campaign.assumes.* malformed/);
});

t.test('a manifest names no path outside its folder', async (t) => {
  const outside = await scannedFolder(t, 1, ROW);
  const including = async (name) =>
    changeManifest(await exportedFolder(t, [ROW, 2 * ROW]), ({ earlier }) =>
      earlier.push({ folder: name, sha256: '0'.repeat(64) }),
    );
  for (const name of [outside, '..', '../other', '.', 'a/b', 'a\\b', 'C:other']) {
    await failsWith(t, basis([await including(name)]), /"earlier.0.folder" is missing or malformed/);
  }
  const [linked, copied] = [await including('earlier-1'), await including('earlier-1')];
  symlinkSync(outside, join(linked, 'earlier-1'), 'junction');
  await failsWith(t, basis([linked]), /is missing or a link/);
  cpSync(outside, join(copied, 'earlier-1'), { recursive: true });
  await failsWith(t, basis([copied]), /its manifest has another SHA-256/);
});
