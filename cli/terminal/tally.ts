import type { AnyTally } from '../../core/tally/kinds.js';

const MOST_FINDS_SHOWN = 20;

/** A tally of either kind, as lines for people. */
export function describeTally(tally: AnyTally): string[] {
  const steps = [`Longest:     ${tally.maxSteps} steps at ${tally.maxStart}`, `Total steps: ${tally.totalSteps}`];
  if (!('climbers' in tally)) return steps;
  const { climbers, finds } = tally;
  if (climbers === 0n) return ['Climbers:    none'];
  const listed = finds.length > MOST_FINDS_SHOWN ? `${finds.length} (--json lists them)` : finds.join(', ') || 'none';
  return [`Climbers:    ${climbers} (the steps below are theirs alone)`, ...steps, `Finds:       ${listed}`];
}
