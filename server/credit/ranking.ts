// Everyone who has credit, best first. It holds no names, so a change of name shows at once however old it is.
import type { Fragment } from 'postgres';
import type { LeaderboardQuery } from '../../core/protocol/credit.js';
import { latestPast } from '../clock.js';
import type { Queries, Tx } from '../database/connect.js';
import { rowId } from '../database/ids.js';
import { listed } from '../database/listed.js';
import type { Question } from '../reading/shared-answers.js';
import { balanceSums } from './balance.js';

/** Other requests are served between batches. */
const BATCH_ROWS = 500;

export type RankingQuery = Pick<LeaderboardQuery, 'by' | 'from' | 'to' | 'teamId'> & Partial<LeaderboardQuery>;

export interface Place {
  id: string;
  rank: number;
  validNumbers: bigint;
  /** Null for a period. */
  recentNumbers: number | null;
}

/** Places are kept in typed arrays: as objects, 100,000 would make the garbage collector pause leases. */
export class Ranking {
  private readonly ids: Float64Array;
  private readonly ranks: Uint32Array;
  /** The low and the high 64 bits. */
  private readonly valid: [BigUint64Array, BigUint64Array];
  private readonly recent: Float64Array;

  constructor(readonly size: number) {
    this.ids = new Float64Array(size);
    this.ranks = new Uint32Array(size);
    this.valid = [new BigUint64Array(size), new BigUint64Array(size)];
    this.recent = new Float64Array(size);
  }

  get bytes(): number {
    return [this.ids, this.ranks, ...this.valid, this.recent].reduce((sum, column) => sum + column.byteLength, 0);
  }

  set(index: number, { id, rank, validNumbers, recentNumbers }: Place): void {
    this.ids[index] = Number(id);
    this.ranks[index] = rank;
    this.valid[0][index] = BigInt.asUintN(64, validNumbers);
    this.valid[1][index] = validNumbers >> 64n;
    this.recent[index] = recentNumbers ?? Number.NaN;
  }

  /** Up to `count` places, after the first `skipped`. */
  slice(skipped: number, count: number): Place[] {
    return Array.from({ length: Math.min(count, this.size - skipped) }, (_, i) => this.at(skipped + i));
  }

  /** `before` counts the rows above it. Nothing for one who has no credit. */
  placeOf(id: string): (Place & { before: number }) | undefined {
    const before = this.ids.indexOf(Number(id));
    return before < 0 ? undefined : { ...this.at(before), before };
  }

  private at(index: number): Place {
    const [low = 0n, high = 0n] = this.valid.map((half) => half[index]);
    const recent = this.recent[index] as number;
    return {
      id: String(this.ids[index]),
      rank: this.ranks[index] as number,
      validNumbers: (high << 64n) + low,
      recentNumbers: Number.isNaN(recent) ? null : recent,
    };
  }
}

/** A query for each earner's `id`, `valid_numbers` and `recent_numbers`. */
function totals(sql: Queries, now: Date, { by, from, to, teamId }: RankingQuery): Fragment {
  const earner = sql(`${by}_id`);
  const forTeam = teamId === undefined ? sql`` : sql`where team_id = ${rowId(teamId)}`;
  if (!from && !to) return sql`select ${earner} as id, ${balanceSums(sql, now)} from balances ${forTeam} group by 1`;
  return sql`
    select ${earner} as id, sum(numbers) as valid_numbers, null::float8 as recent_numbers
    from earned_between(coalesce(${from ?? null}::timestamptz, '-infinity'), ${to ?? latestPast(now)})
    ${forTeam} group by 1`;
}

async function readRanking(tx: Tx, now: Date, query: RankingQuery): Promise<Ranking> {
  const score = tx(query.sort === 'recent' ? 'recent_numbers' : 'valid_numbers');
  const batches = tx<(Place & { size: number })[]>`
    select id, valid_numbers, recent_numbers, (rank() over (order by ${score} desc))::int as rank,
      (count(*) over ())::int as size
    from (${totals(tx, now, query)}) totals
    where valid_numbers > 0 and id in (select id from ${listed(tx, query.by)} earner)
    order by rank, id`.cursor(BATCH_ROWS);
  let ranking = new Ranking(0);
  let index = 0;
  for await (const batch of batches) {
    for (const row of batch) {
      if (index === 0) ranking = new Ranking(row.size);
      ranking.set(index++, row);
    }
  }
  return ranking;
}

/** For `request.share`. */
export function rankingOf(query: RankingQuery, now: () => Date): Question<Ranking> {
  const { by, sort = 'credit', from, to, teamId } = query;
  return {
    key: JSON.stringify(['ranking', by, sort, from, to, teamId]),
    scan: (tx) => readRanking(tx, now(), query),
    ...((from || to || teamId) && { bytes: (ranking) => ranking.bytes }),
  };
}
