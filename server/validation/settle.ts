// Counts the votes on one segment.
import { type AnyTally, type Kind, kindOf } from '../../core/tally/kinds.js';
import type { Task, Unit } from '../units/unit.js';
import { sameVoter } from '../units/voters.js';

export interface Vote {
  task: Task;
  tally: AnyTally;
}

export interface VoteCount {
  /** One for each voter: its first. */
  votes: Vote[];
  /** The values, once settled. */
  tally: AnyTally | undefined;
  /** Whether the votes differ. */
  split: boolean;
  /** Whether a check has voted. */
  checked: boolean;
  /** The fewest further votes that could settle it. */
  lacking: number;
}

type Rules = Pick<Unit, 'kind' | 'quorum'>;

export const agree = (kind: Kind, a: AnyTally, b: AnyTally): boolean => kindOf(kind).differingFields(a, b).length === 0;

const isCheck = (vote: Vote): boolean => vote.task.isCheck;

/** `cast` is in the order of arrival. */
export function countVotes(cast: readonly Vote[], { kind, quorum }: Rules): VoteCount {
  const votes: Vote[] = [];
  const sides: { tally: AnyTally; votes: Vote[] }[] = [];
  for (const vote of cast) {
    if (votes.some(({ task }) => sameVoter(task, vote.task))) continue;
    votes.push(vote);
    const side = sides.find(({ tally }) => agree(kind, tally, vote.tally));
    if (side) side.votes.push(vote);
    else sides.push({ tally: vote.tally, votes: [vote] });
  }
  // No number of accounts outvotes a check: once one has voted, only a side that has a check can win.
  const checked = votes.some(isCheck);
  const eligible = checked ? sides.filter((side) => side.votes.some(isCheck)) : sides;
  const [first, second] = eligible.sort((a, b) => b.votes.length - a.votes.length);
  // A tie settles nothing, also where the quorum is 1.
  const needed = Math.max(quorum, (second?.votes.length ?? 0) + 1);
  const lacking = Math.max(0, needed - (first?.votes.length ?? 0));
  return { votes, tally: lacking === 0 ? first?.tally : undefined, split: sides.length > 1, checked, lacking };
}

/** The tasks that voted for an answer which stood until a check came, and which has now lost. */
export function overturnedIn({ votes, tally, checked }: VoteCount, rules: Rules): Task[] {
  if (!tally || !checked) return [];
  const firstAnswer = countVotes(votes.slice(0, votes.findIndex(isCheck)), rules).tally;
  if (!firstAnswer || agree(rules.kind, firstAnswer, tally)) return [];
  return votes.filter((vote) => !isCheck(vote) && agree(rules.kind, vote.tally, firstAnswer)).map((vote) => vote.task);
}
