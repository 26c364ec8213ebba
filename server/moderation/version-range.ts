// Turns a range of app versions into the PostgreSQL multirange that `version_number()` is matched against.
import semver, { type Comparator, type SemVer } from 'semver';
import { InputError } from '../../core/failure.js';
import { quoted } from '../../core/numbers.js';

/** Text with none of these, such as `1.0` or `nightly`, is one version's name. */
const RANGE_SIGNS = /[<>=^~*|]| - |\.x\b/i;
const PART_LIMIT = 1_000_000;

/** Twice `version_number()`, so that it is whole: a release is even, and its pre-releases are the odd number below. */
const halves = ({ major, minor, patch, prerelease }: SemVer): bigint =>
  2n * (BigInt(major) * 10n ** 12n + BigInt(minor) * 10n ** 6n + BigInt(patch)) - (prerelease.length > 0 ? 1n : 0n);

const numberText = (halves: bigint): string => `${halves * 5n}e-1`;

/** What all the comparators allow, as one PostgreSQL range, or as none if they allow nothing. */
function commonRange(bounds: readonly Comparator[]): string[] {
  let [low, high] = [-1n, 2n * 10n ** 18n];
  for (const { operator, semver: version } of bounds) {
    const at = halves(version);
    const [from, to] = [operator === '>' ? at + 1n : at, operator === '<' ? at : at + 1n];
    if (!operator.startsWith('<') && from > low) low = from;
    if (!operator.startsWith('>') && to < high) high = to;
  }
  return low < high ? [`[${numberText(low)},${numberText(high)})`] : [];
}

/** Null if the text is no range. A range is written as for npm, and a comma may stand for "and". */
export function versionsIn(text: string): string | null {
  if (!RANGE_SIGNS.test(text)) return null;
  const refuse = (why: string): never => {
    throw new InputError(`appVersion: ${quoted(text)} ${why}.`);
  };
  const spaced = text.replaceAll(',', ' ');
  if (semver.validRange(spaced) === null) refuse('is no range: write one like "<1.1.0", ">=1.0.2 <1.1.0" or "1.0.x"');
  // A comparator with no value allows any version.
  const alternatives = new semver.Range(spaced).set.map((bounds) => bounds.filter(({ value }) => value !== ''));
  for (const { semver: version } of alternatives.flat()) {
    // semver itself writes "below every pre-release of 2.0.0" as <2.0.0-0.
    if (!['', '0'].includes(version.prerelease.join('.'))) refuse('ends at a pre-release: block that one by its name');
    if (Math.max(version.major, version.minor, version.patch) >= PART_LIMIT) refuse('has a number of over 6 digits');
  }
  const ranges = alternatives.flatMap(commonRange);
  return ranges.length > 0 ? `{${ranges.join(',')}}` : refuse('covers no version');
}
