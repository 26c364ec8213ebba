// The tally of a unit or a campaign, of either kind, and what its values are called.
import type { ShownFault, ShownTally } from '../../core/protocol/tallies.js';
import { grouped } from '../format.js';
import { Fragment, h } from '../vendor/preact.js';
import { Fact } from './layout.js';
import { Both, Copy, StartLink } from './numbers.js';

export const FIELDS: Record<NonNullable<ShownFault['sievedField']>, string> = {
  climbers: 'count of climbers',
  maxSteps: 'most steps',
  maxStart: 'start with the most steps',
  totalSteps: 'total steps',
  finds: 'finds',
};

export const CLIMBERS =
  'A sieved count follows only the climbers: the one start in about 10,000 that could lead to a record.';

/** The start with the most steps, if there is one. */
export function longestOf({ tally, sievedTally }: ShownTally): { start: string; steps: number } | undefined {
  const { maxStart, maxSteps = 0 } = tally ?? sievedTally ?? {};
  return maxStart ? { start: maxStart, steps: maxSteps } : undefined;
}

/** A sieved tally's steps are never labelled as those of all its numbers. */
export function TallyFacts({ of }: { of: ShownTally }) {
  const { tally, sievedTally } = of;
  const longest = longestOf(of);
  return (
    <Fragment>
      {sievedTally && (
        <Fact label="Climbers">
          <Both n={sievedTally.climbers} count what="the count of climbers" />
        </Fact>
      )}
      {longest && (
        <Fragment>
          <Fact label={sievedTally ? 'Most steps of a climber' : 'Most steps'}>
            <strong>{grouped(longest.steps)}</strong>
          </Fact>
          <Fact label="At the start">
            <span class="exact">
              <StartLink start={longest.start} /> <Copy text={longest.start} what="the start with the most steps" />
            </span>
          </Fact>
          <Fact label={sievedTally ? "Climbers' total steps" : 'Total steps'}>
            <Both n={(tally ?? sievedTally)?.totalSteps ?? '0'} count what="the total steps" />
          </Fact>
        </Fragment>
      )}
    </Fragment>
  );
}
