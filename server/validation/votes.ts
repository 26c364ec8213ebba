import { fullCount, type Tally } from '../../core/tally/full.js';

/** A task's tallies, by segment. */
export type Votes = ReadonlyMap<number, Tally>;

export const packVotes = (votes: Votes, unitStart: bigint): Buffer =>
  Buffer.from(fullCount.pack(votes, unitStart), 'hex');

export const unpackVotes = (packed: Buffer, unitStart: bigint): Votes =>
  fullCount.unpack(packed.toString('hex'), unitStart);
