// The server's clock is a year ahead for a few requests. Nothing that it stores then may act beyond its bound.
import assert from 'node:assert/strict';

const [HOUR_MS, WEEK_MS, YEAR_MS] = [1, 7 * 24, 365 * 24].map((hours) => hours * 3_600_000);

export async function jumpClock(world) {
  const { dice, hosts, record, sql } = world;
  const left = world.time;
  const expireAll = () => {
    for (const entry of record.values()) if (!entry.result) Object.assign(entry, { expired: true });
    for (const entry of record.values()) entry.endedAt = Math.min(entry.endedAt ?? left, left);
  };
  world.time += YEAR_MS;
  await world.runJobs();
  expireAll();
  for (const host of [
    dice.pick(hosts.filter(({ stays }) => stays)),
    dice.pick(hosts),
    ...hosts.filter(({ kind }) => kind === 'erring'),
  ]) {
    await host.lease();
    for (const job of [...host.held.values()]) if (dice.chance(0.7)) await host.report(job);
  }
  world.time = left + 5000;
  await world.runJobs();
  expireAll();

  const latest = new Date(world.time + world.campaign.deadlineSeconds * 1000);
  const due = await sql`select from tasks where state = 'leased' and deadline > ${latest}`;
  assert.equal(due.length, 0, 'a task is due beyond the deadline');
  world.time += HOUR_MS;
  for (const host of hosts.filter(({ kind }) => kind === 'erring')) {
    host.held.clear();
    assert.notEqual((await host.lease())?.reason, 'probation', 'a pause lasted over an hour');
    if (host.held.size > 0) break;
  }
}

/** Each user's recent credit is its credit, halved for each week since it was reported. A wrong clock costs a little. */
export async function checkRecentCredit(world, entries) {
  world.time += WEEK_MS;
  for (const { id, recentCredit } of (await world.admin('GET', '/v1/admin/users')).rows) {
    const own = entries.filter(({ host, reportedAt }) => host.user.id === id && reportedAt <= world.time);
    const weigh = (weightOf) =>
      own.reduce((sum, entry) => sum + weightOf(entry) * 2 ** ((entry.reportedAt - world.time) / WEEK_MS), 0);
    const error = Math.abs(recentCredit * 2 ** 30 - weigh(({ earned }) => earned));
    assert.ok(error <= 0.01 * weigh(({ task }) => Number(task.count)), 'recent credit has not decayed as it should');
  }
}
