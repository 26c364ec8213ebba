// One run: the real routes, jobs and SQL, with a clock and a draw that follow from the seed. It may open with a siege.
// Then comes a storm, in which every kind of host acts at random. Last, the honest hosts that stay must finish the campaigns.
import assert from 'node:assert/strict';
import { buildApp } from '../../dist/server/app.js';
import { BACKGROUND_JOBS } from '../../dist/server/features.js';
import { ADMIN } from '../support/server.js';
import { checkOutcome } from './checks.js';
import { jumpClock } from './clock-jump.js';
import { Host } from './host.js';
import { checkNoneStuck } from './promise.js';
import { diceOf, scenarioOf } from './scenario.js';
import { besiege } from './sieges.js';

const CALM_ROUNDS = 300;
const TABLES = 'redos earnings balances daily_usage tasks units campaign_totals campaigns hosts users admin_log';

class World {
  time = Date.parse('2030-01-10T20:00:00Z');
  /** By task id. */
  record = new Map();
  hosts = [];
  /** What the admin had redone, as `hostId 3`. */
  redone = new Set();
  stormy = true;
  sieging = false;
  /** By job. */
  ranAt = new Map();

  constructor(server, seed, siege) {
    this.server = server;
    this.sql = server.context.sql;
    this.dice = diceOf(seed);
    Object.assign(this, scenarioOf(this.dice, siege));
  }

  async call(method, url, token, payload) {
    const reply = await this.server.app.inject({ method, url, payload, headers: { authorization: `Bearer ${token}` } });
    assert.ok(reply.statusCode < 300, `${method} ${url}: ${reply.body}`);
    return reply.json();
  }

  admin = (method, url, payload) => this.call(method, url, ADMIN, payload);

  async populate() {
    const limit = (path, quota) => quota && this.admin('PUT', `/v1/admin/quotas/${path}`, { dailyNumbers: quota });
    for (const campaign of this.campaigns) await this.admin('POST', '/v1/admin/campaigns', campaign);
    await this.admin('PUT', '/v1/admin/retention', { days: this.retentionDays });
    for (const [i, user] of this.users.entries()) {
      Object.assign(user, await this.admin('POST', '/v1/admin/users', { name: `user ${i}`, trusted: user.trusted }));
      await limit(`users/${user.id}`, user.quota);
      for (const plan of user.hosts) {
        const host = new Host(this, user, plan);
        await host.register();
        await limit(`hosts/${host.id}`, host.quota);
        this.hosts.push(host);
      }
    }
  }

  async redo(field, id) {
    this.redone.add(`${field} ${id}`);
    await this.admin('POST', '/v1/admin/redos', { [field]: id });
  }

  /** Those that are due. */
  async runJobs() {
    for (const job of BACKGROUND_JOBS) {
      if (Math.abs(this.time - (this.ranAt.get(job) ?? 0)) < job.everySeconds * 1000) continue;
      this.ranAt.set(job, this.time);
      await job.run(this.server.context);
    }
  }

  async storm() {
    const { dice } = this;
    const troublemakers = this.hosts.filter((host) => !host.stays);
    for (let step = 0; step < this.steps; step++) {
      if (step === this.jumpStep) await jumpClock(this);
      this.time += 1000 * (dice.chance(0.06) ? dice.below(20_000) : dice.below(60));
      await dice.pick(troublemakers.length > 0 && dice.chance(0.6) ? troublemakers : this.hosts).step();
      if (dice.chance(0.08)) await this.runJobs();
      if (this.meddling && dice.chance(0.03)) {
        const host = dice.pick(this.hosts);
        await (dice.chance(0.5) ? this.redo('hostId', host.id) : this.redo('userId', host.user.id));
      }
    }
    this.stormy = false;
  }

  /** Whether the campaign has ended. The admin does nothing but have its stuck units redone. */
  async tend({ name }) {
    const campaign = await this.admin('GET', `/v1/campaigns/${name}`);
    assert.ok(BigInt(campaign.validatedNumbers) <= BigInt(campaign.end) - BigInt(campaign.start), 'over 100%');
    if (campaign.stuckUnits > 0) {
      await checkNoneStuck(this);
      const { rows } = await this.admin('GET', `/v1/campaigns/${name}/units?state=stuck`);
      for (const unit of rows) await this.redo('unitId', unit.id);
    }
    return campaign.state === 'done' && campaign.outstandingAudits + campaign.pendingRedos === 0;
  }

  async calm() {
    const staying = this.hosts.filter((host) => host.stays);
    for (let round = 0; round < CALM_ROUNDS; round++) {
      await this.runJobs();
      const ended = [];
      for (const campaign of this.campaigns) ended.push(await this.tend(campaign));
      if (ended.every(Boolean) && staying.every((host) => host.held.size === 0)) return;
      const before = this.record.size;
      for (const host of staying) {
        if (host.held.size === 0) await host.lease(host.user.trusted ? 16 : host.max);
        for (const job of [...host.held.values()]) await host.report(job);
      }
      // Only a deadline, a pause or midnight can change anything now.
      this.time += 1000 * (this.record.size === before ? 30_000 : 10);
    }
    const { rows } = await this.admin('GET', '/v1/admin/campaigns');
    assert.fail(`a campaign did not end: ${rows.map((campaign) => campaign.waiting).join(' ')}`);
  }
}

/** Gives a function that runs one seed on this database, which it empties first, and throws if a check fails. */
export function simulatorOn(sql) {
  let world;
  const options = { sql, adminToken: ADMIN, now: () => new Date(world.time), random: () => world.dice.random() };
  let server;
  let runs = 0;
  return async (seed, siege) => {
    // An app's rate limits count across runs.
    if (runs++ % 50 === 0) server = await buildApp(options);
    world = new World(server, seed, siege);
    await sql.batch([
      ...TABLES.split(' ').map((table) => sql`delete from ${sql(table)}`),
      sql`select setval(oid, 1, false) from pg_class where relkind = 'S' and relname <> 'setups_id_seq'`,
    ]);
    try {
      await world.populate();
      if (world.siege) await besiege(world);
      await world.storm();
      await world.calm();
      return await checkOutcome(world);
    } catch (cause) {
      throw new Error(`Seed ${seed} failed (${world.troubles.join(', ')}): ${cause.message}`, { cause });
    }
  };
}
