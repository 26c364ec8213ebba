// Chooses a host's new tasks, most urgent first. It writes nothing: the result is a plan, which the lease stores.

import { segmentsOf, type UnitLayout, weightOf } from '../units/layout.js';
import type { Unit, Want } from '../units/unit.js';
import { barringMarks, failureMark, reservedMark, type Voter } from '../units/voters.js';
import { judge } from '../validation/judge.js';
import { afterLease, type Need, troubleMarks } from '../validation/needs.js';
import type { Budget } from './budget.js';
import type { AskingHost, RunningCampaign } from './lease-state.js';
import { type Choice, choicesIn, nextUnits, uncutIn } from './sizing.js';
import { canCount } from './speeds.js';
import type { Supply } from './supply.js';

/** When even a mini may not fit, this many more units are looked at, in case one has only a few segments to offer. */
const SMALL_OFFERS = 8;

/** What comes before new units, and whether as a check. */
const ORDER = [
  ['audit', true],
  ['dispute', false],
  ['dispute', true],
  ['replica', false],
] as const;

export interface Holdings {
  /** Units on which it still works past the deadline: to hand them out again would be to do them twice. */
  lateUnitIds: string[];
  /** Whether it holds a task that is not a check. */
  busy: boolean;
  empty: boolean;
}

export interface Demand {
  host: AskingHost;
  /** By priority, and then by turn. */
  campaigns: readonly RunningCampaign[];
  /** The hand-out spends it. */
  budget: Budget;
  holdings: Holdings;
  now: Date;
}

/** A unit of which the host is given a part, with what it will need after that. */
export interface PlannedUnit extends UnitLayout {
  /** Null if it is newly cut. */
  id: string | null;
  campaign: RunningCampaign;
  needs: Need[];
  /** What its trouble adds to the marks of its offer. */
  marks: string[];
}

export interface Grant extends Choice {
  unit: PlannedUnit;
  deadline: Date;
}

export interface Plan {
  grants: Grant[];
  /** For each campaign from which units are cut: how many, and where its cursor then stands. */
  cuts: { campaignId: number; units: number; cursor: bigint }[];
  /** For each campaign that was served and has equals, its new place in their line. */
  turns: { campaignId: number; turn: number }[];
  /** Whether the host's lead kept it from new units. */
  aheadOfReplicas: boolean;
  /** Whether it is given checks of its own results, for lack of a second host. */
  checksItself: boolean;
}

/** The tasks that one campaign has for the host. Each step makes one grant, and is taken only while there is room. */
type Grants = AsyncGenerator<void>;

class Planner {
  readonly #grants: Omit<Grant, 'deadline'>[] = [];
  readonly #cuts = new Map<number, Plan['cuts'][number]>();
  readonly #turns = new Map<number, number>();
  readonly #units = new Map<string, PlannedUnit>();
  readonly #guards = new Map<number, number>();
  #lastTurn: number;
  #aheadOfReplicas = false;

  constructor(
    private readonly supply: Supply,
    private readonly demand: Demand,
  ) {
    this.#lastTurn = Math.max(0, ...demand.campaigns.map((campaign) => campaign.turn));
  }

  async plan(): Promise<Plan> {
    const { budget, now } = this.demand;
    await this.byPriority((campaign) => this.allOf(campaign));
    for (const [want, isCheck] of ORDER) {
      if (this.isIdle) await this.byPriority((campaign) => this.serve(campaign, want, isCheck, 'also failed'));
    }
    const checksItself = await this.checkOwnBacklog();
    return {
      grants: this.#grants.map((grant) => ({ ...grant, deadline: budget.deadlineIn(grant.unit.campaign, now) })),
      cuts: [...this.#cuts.values()],
      turns: [...this.#turns].map(([campaignId, turn]) => ({ campaignId, turn })),
      aheadOfReplicas: this.#aheadOfReplicas,
      checksItself,
    };
  }

  private get isIdle(): boolean {
    return this.demand.holdings.empty && this.#grants.length === 0;
  }

  private voter(isCheck: boolean): Voter {
    const { userId, hostId, trusted } = this.demand.host;
    return { userId, hostId, trusted, isCheck };
  }

  private grant(unit: PlannedUnit, choice: Choice): void {
    unit.needs = afterLease(unit.needs, this.voter(choice.isCheck), choice.segments);
    this.#grants.push({ ...choice, unit });
  }

  private withPriority(priority: number): RunningCampaign[] {
    return this.demand.campaigns.filter((campaign) => campaign.priority === priority);
  }

  /** Campaigns of a higher priority give all that they have first. Equal ones give a task each, in turn. */
  private async byPriority(grantsOf: (campaign: RunningCampaign) => Grants): Promise<void> {
    const { host, campaigns, budget } = this.demand;
    for (const priority of new Set(campaigns.map((campaign) => campaign.priority))) {
      const equals = this.withPriority(priority);
      const line = equals
        .filter((campaign) => canCount(host, campaign))
        .map((campaign) => ({ id: campaign.id, grants: grantsOf(campaign) }));
      for (let next = line.shift(); next && budget.room > 0; next = line.shift()) {
        if ((await next.grants.next()).done) continue;
        line.push(next);
        if (equals.length > 1) this.#turns.set(next.id, ++this.#lastTurn);
      }
    }
  }

  private async *allOf(campaign: RunningCampaign): Grants {
    for (const [want, isCheck] of ORDER) yield* this.serve(campaign, want, isCheck);
    yield* this.cut(campaign);
  }

  /** Such a check is slow, and a replica may yet come for that segment: so it is only for a host with no other work. */
  private async checkOwnBacklog(): Promise<boolean> {
    const { host, holdings } = this.demand;
    if (holdings.busy || this.#grants.some((grant) => !grant.isCheck)) return false;
    const before = this.#grants.length;
    await this.byPriority((campaign) => this.serve(campaign, 'replica', true));
    if (this.isIdle) await this.byPriority((campaign) => this.serve(campaign, 'replica', true, 'also failed'));
    return this.#grants.length > before && !host.suspended;
  }

  /** The marks of the units that are reserved for others than this host. */
  private async reservedMarks(campaign: RunningCampaign): Promise<string[]> {
    if (this.demand.host.trusted) return [];
    const guards = this.#guards.get(campaign.id) ?? (await this.supply.guards(campaign));
    this.#guards.set(campaign.id, guards);
    return Array.from({ length: guards + 1 }, (_, needed) => reservedMark(needed));
  }

  /** Gives nothing for a unit that has become reserved since its offer was stored. */
  private async planned(offered: Unit, campaign: RunningCampaign): Promise<PlannedUnit | undefined> {
    const { needs, trouble } = judge(offered, this.demand.now);
    const { reservedFor } = trouble;
    if (reservedFor !== null && (await this.reservedMarks(campaign)).includes(reservedMark(reservedFor))) return;
    return { ...offered, campaign, needs, marks: troubleMarks(offered.tasks, trouble) };
  }

  /** Hands out segments of units that exist. Units on which the host has failed are left out, unless `failed` says so. */
  private async *serve(campaign: RunningCampaign, want: Want, isCheck: boolean, failed?: 'also failed'): Grants {
    const { host, budget, holdings } = this.demand;
    if ((isCheck ? !host.trusted : host.suspended) || !campaign.offers.includes(want)) return;
    const voter = this.voter(isCheck);
    const marks = [...barringMarks(voter), ...(failed ? [] : [failureMark(host.hostId)])];
    // A reserved unit is offered as a dispute.
    if (want === 'dispute') marks.push(...(await this.reservedMarks(campaign)));
    const limit = budget.room + (budget.isTight(campaign, isCheck) ? SMALL_OFFERS : 0);
    const search = { campaignId: campaign.id, want, marks, unitIds: holdings.lateUnitIds, limit };
    for (const offered of await this.supply.offered(search)) {
      const unit = this.#units.get(offered.id) ?? (await this.planned(offered, campaign));
      if (!unit) continue;
      this.#units.set(offered.id, unit);
      yield* this.partsOf(unit, voter, want);
    }
  }

  private *partsOf(unit: PlannedUnit, voter: Voter, want: Want): Generator<void> {
    const { budget } = this.demand;
    for (;;) {
      const choice = budget.take(unit.campaign, choicesIn(unit, unit.needs, voter, want, budget.sizeIn(unit.campaign)));
      if (!choice) return;
      yield this.grant(unit, choice);
    }
  }

  /** Cuts new units from the campaign's cursor. */
  private async *cut(listed: RunningCampaign): Grants {
    const { host, budget } = this.demand;
    if (host.suspended || uncutIn(listed) === 0n) return;
    const size = budget.sizeIn(listed);
    const granted = this.#grants.filter((grant) => grant.unit.campaign.id === listed.id);
    const taken = granted.reduce((sum, grant) => sum + grant.charged, 0n);
    // No task weighs more than its numbers.
    const wanted = taken + BigInt(budget.room) * size;
    const uncut = await this.supply.uncut(listed, this.withPriority(listed.priority), wanted);
    if (!uncut) return;
    const { campaign } = uncut;
    let [cursor, leadLeft] = [campaign.cursor, uncut.leadLeft - taken];
    for (let units = 1; ; units++) {
      const next = nextUnits({ ...campaign, cursor }, size);
      const withinLead = next.filter((choice) => choice.charged <= leadLeft);
      if (next.length > 0 && withinLead.length === 0) this.#aheadOfReplicas = true;
      const choice = budget.take(campaign, withinLead);
      if (!choice) return;
      const segments = segmentsOf(choice.unit);
      cursor += choice.unit.count;
      leadLeft -= weightOf(choice.unit, segments);
      this.#cuts.set(campaign.id, { campaignId: campaign.id, units, cursor });
      const needs = segments.map((segment): Need => ({ segment, want: 'replica', tasks: campaign.quorum, voters: [] }));
      const unit: PlannedUnit = { ...choice.unit, id: null, campaign, needs, marks: [] };
      yield this.grant(unit, choice);
      // A slow host gets the rest of its mini before another is cut.
      yield* this.partsOf(unit, this.voter(false), 'replica');
    }
  }
}

export const planHandOut = (supply: Supply, demand: Demand): Promise<Plan> => new Planner(supply, demand).plan();
