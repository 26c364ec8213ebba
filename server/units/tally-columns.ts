// A validated unit's row holds its tally, with each field in the column of the same name.
import type { FieldOf } from '../../core/tally/kind.js';
import { type AnyTally, KINDS, type Kind, kindOf, type Tallies } from '../../core/tally/kinds.js';
import type { Fragment, Queries } from '../database/connect.js';

type Field = FieldOf<AnyTally>;
type ValueOf<F, T = AnyTally> = T extends unknown ? (F extends keyof T ? T[F] : never) : never;

/** A column is null until its unit is validated, and stays so if the unit's kind has no such field. */
export type TallyColumns = { [F in Field]: ValueOf<F> | null };

/** A tally without its finds, which can be many, and which no summary shows. */
export type SummaryColumns = Omit<TallyColumns, 'finds'>;

const FIELDS = [...new Set(KINDS.flatMap((kind): readonly Field[] => kindOf(kind).fields))];

/** The names, for a select list. */
export const tallyColumnList = (sql: Queries): Fragment => sql`${sql(FIELDS)}`;
export const summaryColumnList = (sql: Queries): Fragment => sql`${sql(FIELDS.filter((field) => field !== 'finds'))}`;

export function tallyFrom<K extends Kind>(kind: K, row: TallyColumns): Tallies[K] | null {
  if (row.maxSteps === null) return null;
  const entries = kindOf(kind).fields.map((field) => [field, row[field as Field]]);
  return Object.fromEntries(entries) as Tallies[K];
}

export function tallyColumns(tally: Partial<TallyColumns> | null): TallyColumns {
  return Object.fromEntries(FIELDS.map((field) => [field, tally?.[field] ?? null])) as TallyColumns;
}
