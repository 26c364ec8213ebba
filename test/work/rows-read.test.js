// Slow: it runs hundreds of tasks.
// A connection keeps the plans that it made while the tables were nearly empty, until they are next analysed.
import t from 'tap';
import { openDatabase } from '../../dist/server/database/open.js';
import { createDatabase } from '../support/database.js';
import { testGrid } from '../support/grid.js';

const ROUND = 10;

/** By table, since the database was made. PostgreSQL publishes a session's counts late unless it is asked to. */
async function rowsRead(sql) {
  await sql`select pg_stat_force_next_flush()`;
  return sql`
    select relname as name, (seq_tup_read + coalesce(idx_tup_fetch, 0))::int as rows
    from pg_stat_user_tables order by relname`;
}

async function compareReads(t, unitsBeforeAnalysis) {
  const { location, drop } = await createDatabase();
  const { sql, close } = await openDatabase({ ...location, poolSize: 1 });
  t.teardown(() => close().then(drop));
  const grid = await testGrid(t, { minis: 1000, miniSize: 64 }, { sql });
  const pair = await grid.volunteers(2);

  async function validateUnits(count, hosts) {
    const before = await rowsRead(sql);
    for (let unit = 0; unit < count; unit++) for (const host of hosts) await host.work();
    return Object.fromEntries((await rowsRead(sql)).map(({ name, rows }, i) => [name, rows - before[i].rows]));
  }

  await validateUnits(unitsBeforeAnalysis ?? 0, pair);
  if (unitsBeforeAnalysis !== null) await sql`analyze`;
  await validateUnits(2, pair);
  const early = await validateUnits(ROUND, pair);
  for (let others = 0; others < 30; others++) await validateUnits(2, await grid.volunteers(2));
  const late = await validateUnits(ROUND, pair);

  t.ok(early.units >= 2 * ROUND && early.tasks >= 2 * ROUND, 'the reads are counted');
  for (const [name, rows] of Object.entries(late)) {
    t.ok(rows <= 1.5 * early[name] + ROUND, `${name}: ${early[name]} rows at first, and ${rows} later`);
  }
}

for (const [when, units] of [
  ['never', null],
  ['while it was empty', 0],
  ['after its first unit', 1],
]) {
  t.test(`leases and reports read no more rows as a database fills that was analysed ${when}`, (t) =>
    compareReads(t, units),
  );
}
