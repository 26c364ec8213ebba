// The tasks that could be made of a unit, or of a campaign's next numbers, largest first.
import { lesser, START_LIMIT } from '../../core/numbers.js';
import type { UnitSize } from '../../core/protocol/work.js';
import { numbersIn, segmentSizeOf, segmentsOf, type UnitLayout, weightOf } from '../units/layout.js';
import type { Want } from '../units/unit.js';
import type { Voter } from '../units/voters.js';
import { byUrgency, isOpenTo, type Need } from '../validation/needs.js';
import type { Cost } from './budget.js';
import type { RunningCampaign } from './lease-state.js';

/** A task that could be given. */
export interface Choice extends Cost {
  segments: number[];
}

const choiceOf = (unit: UnitLayout, segments: number[], isCheck: boolean): Choice => ({
  kind: unit.kind,
  segments,
  numbers: numbersIn(unit, segments),
  charged: weightOf(unit, segments),
  isCheck,
});

/**
 * The open segments of a mini are given together, as far as `mostNumbers` allows, or not at all. Those of a large unit
 * are each a mini's worth, and may be given in any number. A check is always one segment.
 */
export function* choicesIn(
  unit: UnitLayout,
  needs: readonly Need[],
  voter: Voter,
  want: Want,
  mostNumbers: bigint,
): Generator<Choice> {
  const { isCheck } = voter;
  const open = needs.filter((need) => isOpenTo(need, voter) && (!isCheck || need.want === want)).sort(byUrgency);
  const most = Math.min(open.length, isCheck ? 1 : Math.max(Number(mostNumbers / unit.segmentSize), 1));
  const fewest = unit.size === 'large' ? 1 : Math.max(1, most);
  for (let count = most; count >= fewest; count--) {
    const segments = open.slice(0, count).map((need) => need.segment);
    yield choiceOf(
      unit,
      segments.sort((a, b) => a - b),
      isCheck,
    );
  }
}

export const uncutIn = (campaign: Pick<RunningCampaign, 'cursor' | 'end'>): bigint =>
  (campaign.end ?? START_LIMIT) - campaign.cursor;

/** Units start at multiples of the mini size. If the cursor is not at one, a short mini leads up to the next. */
export function nextUnits(campaign: RunningCampaign, mostNumbers: bigint): (Choice & { unit: UnitLayout })[] {
  const { kind, cursor: start, miniSize } = campaign;
  const left = uncutIn(campaign);
  const cut = (size: UnitSize, count: bigint): Choice & { unit: UnitLayout } => {
    const unit = { kind, size, start, count: lesser(count, left), segmentSize: segmentSizeOf(size, miniSize) };
    return { unit, ...choiceOf(unit, segmentsOf(unit).slice(0, Number(mostNumbers / unit.segmentSize)), false) };
  };
  if (left === 0n) return [];
  const mini = cut('mini', miniSize - (start % miniSize));
  const large = start % miniSize === 0n && lesser(left, mostNumbers) > miniSize;
  return large ? [cut('large', mostNumbers), mini] : [mini];
}
