// The tally of a sieved count, which follows only the climbers of a range: see core/sieve.ts.
import { z } from 'zod';
import { bigInput, bigOutput } from '../number-schemas.js';
import { contains, endOf, type Range } from '../range.js';
import { STEP_LIMIT, StepLimitError } from '../reference.js';
import { factsOf, isClimber, isStrongOrHigh, type StartFacts } from '../sieve.js';
import { fullCount, screenBounds, screenLongest, type Tally } from './full.js';
import { HexReader, toHex, withLength } from './hex.js';
import { type Claim, defineTally, type Fault } from './kind.js';

/** The steps are those of the climbers alone. */
export interface SievedTally {
  climbers: bigint;
  maxSteps: number;
  /** The lowest climber that has `maxSteps`, or null if there is no climber. */
  maxStart: bigint | null;
  totalSteps: bigint;
  /** Ascending. */
  finds: readonly bigint[];
}

export const NO_CLIMBERS: SievedTally = { climbers: 0n, maxSteps: 0, maxStart: null, totalSteps: 0n, finds: [] };

const tallyOfClimber = (facts: StartFacts): SievedTally => ({
  climbers: 1n,
  maxSteps: facts.steps,
  maxStart: facts.start,
  totalSteps: BigInt(facts.steps),
  finds: isStrongOrHigh(facts) ? [facts.start] : [],
});

export const sievedTallyOfOne = (start: bigint, stepLimit = STEP_LIMIT): SievedTally =>
  isClimber(start) ? tallyOfClimber(factsOf(start, stepLimit)) : NO_CLIMBERS;

const hasClimbers = (tally: SievedTally): tally is SievedTally & Tally => tally.maxStart !== null;

function add(a: SievedTally, b: SievedTally): SievedTally {
  const { maxSteps, maxStart, totalSteps } = hasClimbers(a) ? (hasClimbers(b) ? fullCount.add(a, b) : a) : b;
  const finds = [...a.finds, ...b.finds].sort((x, y) => (x < y ? -1 : 1));
  return { climbers: a.climbers + b.climbers, maxSteps, maxStart, totalSteps, finds };
}

function reference(range: Range): SievedTally {
  let tally = NO_CLIMBERS;
  for (let n = range.start; n < endOf(range); n++) if (isClimber(n)) tally = add(tally, tallyOfClimber(factsOf(n)));
  return tally;
}

function isFindWithin(n: bigint, mostSteps: number): boolean {
  try {
    return isClimber(n) && isStrongOrHigh(factsOf(n, mostSteps));
  } catch (error) {
    if (error instanceof StepLimitError) return false;
    throw error;
  }
}

function screenFinds({ segment, range, tally }: Claim<SievedTally>): Fault<keyof SievedTally> | undefined {
  const fault = (message: string): Fault<keyof SievedTally> => ({ segment, field: 'finds', message });
  if (tally.finds.length > tally.climbers) return fault(`Segment ${segment} has more finds than climbers.`);
  let previous = 0n;
  for (const find of tally.finds) {
    if (!contains(range, find)) return fault(`The find ${find} is not in segment ${segment}.`);
    if (find <= previous) return fault(`The finds of segment ${segment} do not ascend at ${find}.`);
    if (!isFindWithin(find, tally.maxSteps)) return fault(`${find} is no find of at most ${tally.maxSteps} steps.`);
    previous = find;
  }
  return undefined;
}

function screenSegment(claim: Claim<SievedTally>): Fault<keyof SievedTally> | undefined {
  const { segment, range, tally } = claim;
  if (tally.climbers === 0n) {
    const [field] = sievedCount.differingFields(tally, NO_CLIMBERS);
    return field && { segment, field, message: `Segment ${segment} has no climber, and so can have no ${field}.` };
  }
  if (tally.climbers > range.count) {
    return { segment, field: 'climbers', message: `Segment ${segment} has more climbers than numbers.` };
  }
  if (!hasClimbers(tally) || !isClimber(tally.maxStart)) {
    return { segment, field: 'maxStart', message: `The longest start of segment ${segment} is no climber.` };
  }
  const ofClimbers = { segment, range, tally };
  return screenBounds(ofClimbers, tally.climbers) ?? screenLongest(ofClimbers) ?? screenFinds(claim);
}

/** It follows every find, and each segment's longest climber. */
function screen(claims: readonly Claim<SievedTally>[]): Fault<keyof SievedTally> | undefined {
  for (const claim of claims) {
    const fault = screenSegment(claim);
    if (fault) return fault;
  }
  return undefined;
}

// Stored: a version (1 byte). Then for each segment its index (1 byte), maxSteps (3 bytes), and each after a byte for
// its length: climbers, maxStart's place, totalSteps, the count of finds, and each find's place. A start's place counts
// from 1 at the unit's start, and 0 is null.
const STORED_VERSION = 2;

function pack(tallies: ReadonlyMap<number, SievedTally>, unitStart: bigint): string {
  const placeOf = (start: bigint | null): bigint => (start === null ? 0n : start - unitStart + 1n);
  let hex = toHex(STORED_VERSION, 1);
  for (const [index, { climbers, maxSteps, maxStart, totalSteps, finds }] of tallies) {
    const numbers = [climbers, placeOf(maxStart), totalSteps, BigInt(finds.length), ...finds.map(placeOf)];
    hex += toHex(index, 1) + toHex(maxSteps, 3) + numbers.map(withLength).join('');
  }
  return hex;
}

function unpack(hex: string, unitStart: bigint): Map<number, SievedTally> {
  const read = new HexReader(hex, STORED_VERSION);
  const next = (): bigint => read.bigint(read.number(1));
  const startAt = (place: bigint): bigint => unitStart + place - 1n;
  const tallies = new Map<number, SievedTally>();
  while (!read.isDone) {
    const [index, maxSteps] = [read.number(1), read.number(3)];
    const [climbers, maxPlace, totalSteps] = [next(), next(), next()];
    const finds = Array.from({ length: Number(next()) }, () => startAt(next()));
    tallies.set(index, { climbers, maxSteps, maxStart: maxPlace === 0n ? null : startAt(maxPlace), totalSteps, finds });
  }
  return tallies;
}

export const sievedCount = defineTally<SievedTally>({
  reads: {
    climbers: bigInput,
    maxSteps: fullCount.reads.maxSteps,
    maxStart: bigInput.nullable(),
    totalSteps: bigInput,
    finds: z.array(bigInput),
  },
  writes: {
    climbers: bigOutput,
    maxSteps: z.int(),
    maxStart: bigOutput.nullable(),
    totalSteps: bigOutput,
    finds: z.array(bigOutput),
  },
  reference,
  add,
  screen,
  pack,
  unpack,
});
