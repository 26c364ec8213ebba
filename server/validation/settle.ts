// Counts the votes on one segment.
import { fullCount, type Tally } from '../../core/tally/full.js';
import type { Task } from './unit.js';
import { sameVoter } from './voters.js';

export interface Vote {
  task: Task;
  tally: Tally;
}

export interface Count {
  /** One for each voter: its first. */
  votes: Vote[];
  /** The values, once settled. */
  tally: Tally | undefined;
  /** Whether the votes differ. */
  split: boolean;
  checked: boolean;
  /** The fewest further votes that could settle it. */
  lacking: number;
}

export const agree = (a: Tally, b: Tally): boolean => fullCount.differingFields(a, b).length === 0;

const isCheck = (vote: Vote): boolean => vote.task.isCheck;

/** `cast` is in the order of arrival. */
export function countVotes(cast: readonly Vote[], quorum: number): Count {
  const votes: Vote[] = [];
  const sides: { tally: Tally; votes: Vote[] }[] = [];
  for (const vote of cast) {
    if (votes.some(({ task }) => sameVoter(task, vote.task))) continue;
    votes.push(vote);
    const side = sides.find(({ tally }) => agree(tally, vote.tally));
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
export function overturnedIn({ votes, tally, checked }: Count, quorum: number): Task[] {
  if (!tally || !checked) return [];
  const firstAnswer = countVotes(votes.slice(0, votes.findIndex(isCheck)), quorum).tally;
  if (!firstAnswer || agree(firstAnswer, tally)) return [];
  return votes.filter((vote) => !isCheck(vote) && agree(vote.tally, firstAnswer)).map((vote) => vote.task);
}
