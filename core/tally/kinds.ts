// Every kind of tally, by the name that a campaign and its tasks give it.

import { fullCount, type Tally } from './full.js';
import type { TallyKind } from './kind.js';
import { type SievedTally, sievedCount } from './sieved.js';

export interface Tallies {
  full: Tally;
  sieved: SievedTally;
}

export type Kind = keyof Tallies;
export type AnyTally = Tallies[Kind];

const DEFINITIONS: { [K in Kind]: TallyKind<Tallies[K]> } = { full: fullCount, sieved: sievedCount };

export const KINDS = Object.keys(DEFINITIONS) as Kind[];

/** Where no kind is named, it is the full count. */
export const kindOf = <K extends Kind = 'full'>(kind: K = 'full' as K): TallyKind<Tallies[K]> => DEFINITIONS[kind];
