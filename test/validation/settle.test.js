import t from 'tap';
import { countVotes, overturnedIn } from '../../dist/server/validation/settle.js';
import { tallyOf, voter } from '../support/plain-units.js';

/** From `1:A, op1 check:B`. */
const votesIn = (text) =>
  text.split(', ').flatMap((vote) => {
    const [name, letter] = vote.split(':');
    return letter ? { task: voter(name), tally: tallyOf(letter) } : [];
  });

// The name, the quorum, the votes in order, the winner or else the votes still lacking, and the hosts overturned.
const CASES = [
  ['no vote', 2, '', 2],
  ['one vote of two', 2, '1:A', 1],
  ['two that agree', 2, '1:A, 2:A', 'A'],
  ['a quorum of one', 1, '1:A', 'A'],
  ['two of three', 3, '1:A, 2:A', 1],
  ['two that differ', 2, '1:A, 2:B', 1],
  ['a tie-break', 2, '1:A, 2:B, 3:B', 'B'],
  ['a tie settles nothing, also at quorum 1', 1, '1:A, 2:B', 1],
  ['a tie of two quorums', 2, '1:A, 2:A, 3:B, 4:B', 1],
  ["one user's hosts are one voter", 2, '1a:A, 1b:A', 1],
  ["a voter's first vote stands", 2, '1a:A, 1b:B, 2:B', 1],
  ["a trusted user's hosts are several voters", 2, 'op1:A, op2:A', 'A'],
  ["a host's check votes apart from it", 2, 'op1:A, op1 check:A', 'A'],
  ['a check that agrees', 2, '1:A, 2:A, op1 check:A', 'A'],
  ['no number of accounts outvotes a check', 2, '1:A, 2:A, op1 check:B, 3:A, 4:A', 1],
  ['a check with a second vote overturns', 2, '1:A, 2:A, op1 check:B, 3:B', 'B', ['1', '2']],
  ['a check overturns at once at quorum 1', 1, '1:A, op1 check:B', 'B', ['1']],
  ['a check that breaks a tie overturns nobody', 2, '1:A, 2:B, op1 check:B', 'B'],
  ['a wrong check loses to a second one', 2, '1:A, 2:A, op1 check:B, op2 check:A', 'A'],
];

for (const [name, quorum, votes, outcome, overturned = []] of CASES) {
  t.test(name, async (t) => {
    const rules = { kind: 'full', quorum };
    const count = countVotes(votesIn(votes), rules);
    const expected = typeof outcome === 'number' ? [undefined, outcome] : [tallyOf(outcome), 0];
    t.strictSame([count.tally, count.lacking], expected);
    t.strictSame(
      overturnedIn(count, rules).map((task) => task.hostId),
      overturned,
    );
  });
}
