// What a seed stands for: a full campaign, often a sieved one beside it, and the users and hosts that work on them.
import { trueSievedTally } from '../support/sieved.js';

/** A seeded generator (mulberry32) with the few draws that the simulation needs. */
export function diceOf(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let x = Math.imul(state ^ (state >>> 15), 1 | state);
    x = (x + Math.imul(x ^ (x >>> 7), 61 | x)) ^ x;
    return ((x ^ (x >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (n) => Math.floor(random() * n);
  return { random, below, chance: (p) => random() < p, pick: (items) => items[below(items.length)] };
}

export const MINI = 256;
/** It weighs as much as a full mini. */
const SIEVED_MINI = 16 * MINI;
/** Finds are rare, so a sieved campaign is laid around one of these. */
const FINDS = trueSievedTally(2 ** 16, 2 ** 20).finds.map(Number);

const repeat = (count, make) => Array.from({ length: count }, make);
const user = (host, trusted = false) => ({ trusted, hosts: [host] });

/** These are honest in a full campaign. */
const SIEVED_TROUBLEMAKERS = {
  hiding: () => [user({ kind: 'hiding', liesOfFinds: true })],
  inventing: () => [user({ kind: 'inventing', liesOfFinds: true })],
  'back to 1.0.0': () => [user({ kind: 'downgrading' })],
};

/**
 * A host's `lie` is what it takes off a segment's total, so hosts with the same one agree with each other. It lies
 * on every segment, or with `lieOdds` on some. In a sieved task it adds as much to the climbers, where there are any.
 * No host lies in a check: that is a stated limit.
 */
function troublemakers(dice, quorum) {
  return {
    faulty: () => [user({ kind: 'faulty', lie: 5, randomLie: true, lieOdds: dice.pick([0.03, 1]) })],
    'faulty operator': () => [user({ kind: 'faulty', lie: 6, randomLie: true, lieOdds: 0.03 }, true)],
    'one user, one bug': () => [{ trusted: false, hosts: repeat(3, () => ({ kind: 'buggy', lie: 4 })) }],
    'shared bug': () => [{ trusted: true, hosts: repeat(quorum, () => ({ kind: 'buggy', lie: 3, conspires: true })) }],
    colluders: () => repeat(quorum, () => user({ kind: 'colluding', lie: 1, conspires: true })),
    sleepers: () => repeat(quorum + 1, () => user({ kind: 'colluding', lie: 2, conspires: true, honestTasks: 1 })),
    failing: () => [user({ kind: 'failing' })],
    vanishing: () => [user({ kind: 'vanishing' })],
    late: () => [user({ kind: 'late' })],
    slow: () => [user({ kind: 'honest', speed: dice.pick([0.001, 0.02, 0.1]) })],
    restless: () => [user({ kind: 'restless' })],
  };
}

function sievedBeside(campaign, dice, minis) {
  const count = minis * SIEVED_MINI + dice.below(SIEVED_MINI);
  const start = Math.max(2, dice.pick(FINDS) - dice.below(count));
  const range = { start: String(start), end: String(start + count), miniSize: SIEVED_MINI };
  return { ...campaign, ...range, name: 'sieved', kind: 'sieved', priority: dice.pick([-1, 0, 0, 1]) };
}

export function scenarioOf(dice) {
  const quorum = dice.pick([1, 2, 2, 2, 2, 2, 2, 3]);
  const hasSieved = dice.chance(0.5);
  const all = { ...troublemakers(dice, quorum), ...(hasSieved && SIEVED_TROUBLEMAKERS) };
  const troubles = Object.keys(all).filter((name) => dice.chance(name in SIEVED_TROUBLEMAKERS ? 0.8 : 0.3));
  const honest = repeat(quorum + 1, (_, i) => ({
    trusted: i === 0,
    hosts: repeat(1 + dice.below(2), () => ({ kind: 'honest', stays: true })),
  }));
  const users = [...honest, ...troubles.flatMap((name) => all[name]())];
  const quota = () => (dice.chance(0.2) ? MINI + dice.below(4 * MINI) : undefined);
  const long = dice.chance(0.03);
  for (const user of users) {
    user.quota = long ? undefined : quota();
    for (const host of user.hosts) {
      // The others are 1.0.0. Each user's first host sieves, so that a quorum can.
      host.sieves = host === user.hosts[0] || dice.chance(0.5);
      host.quota = long ? undefined : quota();
      host.size = dice.pick(long && host.stays ? ['large'] : ['mini', 'mini', 'large', 'auto']);
      host.max = 1 + dice.below(3);
      host.speed ??= dice.pick([2, 1000]) * (long ? 100 : 1);
    }
  }
  // Even bounds leave no segment of one number, about whose total nobody could lie.
  const start = dice.pick([2n ** 20n, 2n ** 71n]) + BigInt(2 * dice.below(MINI));
  const count = (long ? 66 : 2 + dice.below(6)) * MINI + 2 * dice.below(MINI / 2);
  const conspiracy = users.some((user) => user.hosts.some((host) => host.conspires));
  const campaign = {
    name: 'main',
    kind: 'full',
    start: String(start),
    end: String(start + BigInt(count)),
    miniSize: MINI,
    quorum,
    deadlineSeconds: dice.pick([1800, 20_000]),
    auditRate: dice.pick(conspiracy || quorum === 1 ? [1 / 16, 0.5, 1] : [0, 0, 1 / 16, 1]),
  };
  const sieved = hasSieved ? [sievedBeside(campaign, dice, long ? 130 : 1 + dice.below(4))] : [];
  return {
    users,
    troubles,
    conspiracy,
    // Both campaigns have the same quorum, deadline and audit rate.
    campaign,
    campaigns: [campaign, ...sieved],
    retentionDays: dice.chance(0.2) ? 0 : null,
    meddling: dice.chance(0.25),
    steps: 30 + dice.below(50),
  };
}
