import { type AnyTally, kindOf } from '../../core/tally/kinds.js';
import type { UnitLayout } from './layout.js';

/** A task's tallies, by segment. */
export type Votes = ReadonlyMap<number, AnyTally>;

type OfUnit = Pick<UnitLayout, 'kind' | 'start'>;

export const packVotes = (votes: Votes, { kind, start }: OfUnit): Buffer =>
  Buffer.from(kindOf(kind).pack(votes, start), 'hex');

export const unpackVotes = (packed: Buffer, { kind, start }: OfUnit): Votes =>
  kindOf(kind).unpack(packed.toString('hex'), start);
