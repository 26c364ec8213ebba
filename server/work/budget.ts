// How much more a host may be given in this lease: by count, size, quota and time.

import type { LeaseRequest } from '../../core/protocol/work.js';
import type { Kind } from '../../core/tally/kinds.js';
import { largeSizeOf, segmentSizeOf, unitWeightOf } from '../units/layout.js';
import { PROBATION_STRIKES } from '../validation/probation.js';
import type { AskingHost, RunningCampaign } from './lease-state.js';
import { speedOf } from './speeds.js';

const HOUR_SECONDS = 3600;
const DEADLINE_MARGIN = 4;

/** What decides how long a task takes. */
export interface Workload {
  kind: Kind;
  numbers: bigint;
  isCheck: boolean;
}

export interface Cost extends Workload {
  /** Its weight, which is what the quota is charged. */
  charged: bigint;
}

export class Budget {
  /** The tasks that it may still be given. */
  room: number;
  /** What kept it from work that was there. */
  limit: 'quota' | 'time' | undefined;
  #allowance: bigint | null;
  #seconds = 0;
  readonly #size: LeaseRequest['size'];
  readonly #bufferSeconds: number;

  constructor(
    private readonly host: AskingHost,
    request: Pick<LeaseRequest, 'size' | 'max' | 'bufferSeconds'>,
    held: readonly Workload[],
  ) {
    const onProbation = host.strikes >= PROBATION_STRIKES;
    this.room = Math.max(0, (onProbation ? 1 : request.max) - held.length);
    this.#size = onProbation ? 'mini' : request.size;
    this.#bufferSeconds = request.bufferSeconds ?? 0;
    this.#allowance = host.allowance;
    for (const load of held) this.#seconds += this.secondsFor(load);
  }

  private secondsFor({ kind, numbers, isCheck }: Workload): number {
    return Number(numbers) / speedOf(this.host, kind, isCheck);
  }

  /** The most numbers that its size allows in one task. A host too slow for a mini gets an hour's segments, or one. */
  sizeIn({ kind, miniSize, deadlineSeconds }: RunningCampaign): bigint {
    if (this.secondsFor({ kind, numbers: miniSize, isCheck: false }) > deadlineSeconds) {
      const segment = segmentSizeOf('mini', miniSize);
      const seconds = Math.min(HOUR_SECONDS, deadlineSeconds / DEADLINE_MARGIN);
      const segments = Math.floor(seconds / this.secondsFor({ kind, numbers: segment, isCheck: false }));
      return segment * BigInt(Math.max(segments, 1));
    }
    const large = largeSizeOf(miniSize);
    const quick = this.secondsFor({ kind, numbers: large, isCheck: false }) <= HOUR_SECONDS;
    return this.#size === 'large' || (this.#size === 'auto' && quick) ? large : miniSize;
  }

  private limitOn(campaign: RunningCampaign, load: Cost): Budget['limit'] {
    if (this.#seconds + this.secondsFor(load) > campaign.deadlineSeconds) return 'time';
    return this.#allowance !== null && load.charged > this.#allowance ? 'quota' : undefined;
  }

  /** Whether even a mini may be too much. */
  isTight = (campaign: RunningCampaign, isCheck: boolean): boolean =>
    this.limitOn(campaign, {
      kind: campaign.kind,
      numbers: campaign.miniSize,
      charged: unitWeightOf('mini', campaign),
      isCheck,
    }) !== undefined;

  /** Takes the first of `choices` that fits, and else notes what the last one met. */
  take<Choice extends Cost>(campaign: RunningCampaign, choices: Iterable<Choice>): Choice | undefined {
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

  /** For all that it holds by now. A task may wait in the buffer, and its result through an outage that is as long. */
  deadlineIn(campaign: RunningCampaign, now: Date): Date {
    const wanted = Math.max(DEADLINE_MARGIN * this.#seconds, 2 * this.#bufferSeconds, HOUR_SECONDS);
    const seconds = Math.min(wanted, campaign.deadlineSeconds);
    return new Date(now.getTime() + Math.ceil(seconds) * 1000);
  }
}
