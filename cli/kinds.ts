// What the commands need of each kind of count, and the flags that choose one.
import { type Command, Option } from 'commander';
import type { Kind } from '../core/tally/kinds.js';
import { BASIC_KIND } from '../core/tally/names.js';
import { type KindSwitches, kindsSwitchedOn, SWITCHED_KINDS } from '../core/tally/per-kind.js';

interface KindInCommands {
  /** Where a campaign starts, unless it is told. */
  usualStart: string;
  /** The published bound from which `admin init` goes on, unless it is told. Each field is named as its option. */
  published?: { start: string; assumes: string; pathRecord: string };
  /** What `admin init` names its campaign if "main" is taken. */
  secondName: string;
  /** What the count does, for the help of its flag. */
  does: string;
  /** What a host is doing, before "1000 numbers". */
  doing: string;
  /** The labels of its figures. */
  counted?: string;
  total: string;
  /** What follows the figure of its longest start. */
  steps: string;
}

export const IN_COMMANDS: Record<Kind, KindInCommands> = {
  full: {
    usualStart: '2**71',
    secondName: 'full',
    does: 'follows every start to 1',
    doing: 'Counting',
    total: 'Total steps',
    steps: 'steps',
  },
  sieved: {
    usualStart: '1',
    secondName: 'records',
    does: 'follows only the climbers, the 1 start in 10,000 that could matter for a record',
    doing: 'Sieving',
    counted: 'Climbers',
    total: 'Total steps',
    steps: 'steps',
  },
  glide: {
    usualStart: '1',
    // Nobody has published the glide records up to there.
    published: {
      start: '2**71',
      assumes: 'D. Barina, J. Supercomputing 81, 810, 2025',
      pathRecord: '2358909599867980429759',
    },
    secondName: 'glide',
    does: 'follows a start only until it falls below itself: the fastest check of convergence',
    doing: 'Checking',
    counted: 'Gliders',
    total: 'Total glide',
    steps: 'steps of glide',
  },
};

const startsInWords = (startOf: (words: KindInCommands) => string): string =>
  Object.entries(IN_COMMANDS)
    .map(([kind, words]) => `${startOf(words)} if ${kind}`)
    .join(', ');

export const USUAL_STARTS = startsInWords(({ usualStart }) => usualStart);
export const INIT_STARTS = startsInWords(({ published, usualStart }) => published?.start ?? usualStart);

/** Adds `--sieved` and its like, of which only one may be given. `choice` names what the flag chooses. */
export function addKindFlags(command: Command, choice: (kind: Kind) => string): Command {
  for (const kind of SWITCHED_KINDS) {
    const others = SWITCHED_KINDS.filter((other) => other !== kind);
    command.addOption(new Option(`--${kind}`, `${choice(kind)}, which ${IN_COMMANDS[kind].does}`).conflicts(others));
  }
  return command;
}

/** Nothing, if no such flag was given. */
export const flaggedKind = (flags: KindSwitches): Kind | undefined => kindsSwitchedOn(flags)[0];

export const chosenKind = (flags: KindSwitches): Kind => flaggedKind(flags) ?? BASIC_KIND;

/** What to type after a command to choose the kind: nothing, or a space and its flag. */
export const flagFor = (kind: Kind): string => (kind === BASIC_KIND ? '' : ` --${kind}`);
