// How much more a host may be given in this lease: by count, size, quota and time.
import type { LeaseRequest } from '../../core/protocol/work.js';
import { largeSizeOf } from '../units/layout.js';
import { PROBATION_STRIKES } from '../validation/probation.js';
import type { AskingHost, RunningCampaign } from './lease-state.js';

const HOUR_SECONDS = 3600;
const DEADLINE_MARGIN = 4;
/** How much slower the direct path is taken to be on a host that has not measured it. */
const CHECK_SLOWDOWN = 50;

export interface Workload {
  charged: bigint;
  isCheck: boolean;
}

export class Budget {
  /** The tasks that it may still be given. */
  room: number;
  /** What kept it from work that was there. */
  limit: 'quota' | 'time' | undefined;
  #allowance: bigint | null;
  #seconds = 0;
  readonly #size: LeaseRequest['size'];

  constructor(
    private readonly host: AskingHost,
    request: Pick<LeaseRequest, 'size' | 'max'>,
    held: readonly Workload[],
  ) {
    const onProbation = host.strikes >= PROBATION_STRIKES;
    this.room = Math.max(0, (onProbation ? 1 : request.max) - held.length);
    this.#size = onProbation ? 'mini' : request.size;
    this.#allowance = host.allowance;
    for (const load of held) this.#seconds += this.secondsFor(load);
  }

  private secondsFor({ charged, isCheck }: Workload): number {
    const { numbersPerSecond, directNumbersPerSecond } = this.host;
    const speed = isCheck ? (directNumbersPerSecond ?? numbersPerSecond / CHECK_SLOWDOWN) : numbersPerSecond;
    return Number(charged) / speed;
  }

  /** The most numbers that its size allows in one task. */
  sizeIn({ miniSize }: RunningCampaign): bigint {
    const large = largeSizeOf(miniSize);
    const quick = this.secondsFor({ charged: large, isCheck: false }) <= HOUR_SECONDS;
    return this.#size === 'large' || (this.#size === 'auto' && quick) ? large : miniSize;
  }

  private limitOn(campaign: RunningCampaign, load: Workload): Budget['limit'] {
    if (this.#seconds + this.secondsFor(load) > campaign.deadlineSeconds) return 'time';
    return this.#allowance !== null && load.charged > this.#allowance ? 'quota' : undefined;
  }

  /** Whether even a mini may be too much. */
  isTight = (campaign: RunningCampaign, isCheck: boolean): boolean =>
    this.limitOn(campaign, { charged: campaign.miniSize, isCheck }) !== undefined;

  /** Takes the first of `choices` that fits, and else notes what the last one met. */
  take<Choice extends Workload>(campaign: RunningCampaign, choices: Iterable<Choice>): Choice | undefined {
    let met: Budget['limit'];
    for (const choice of choices) {
      met = this.limitOn(campaign, choice);
      if (met) continue;
      this.room--;
      this.#seconds += this.secondsFor(choice);
      if (this.#allowance !== null) this.#allowance -= choice.charged;
      return choice;
    }
    if (this.limit !== 'quota') this.limit = met ?? this.limit;
    return undefined;
  }

  /** For all that it holds by now. */
  deadlineIn(campaign: RunningCampaign, now: Date): Date {
    const seconds = Math.min(Math.max(DEADLINE_MARGIN * this.#seconds, HOUR_SECONDS), campaign.deadlineSeconds);
    return new Date(now.getTime() + Math.ceil(seconds) * 1000);
  }
}
