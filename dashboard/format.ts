// Numbers and times as people read them. A shortened number is cut, never rounded up: a frontier must not overstate.
import { bitLength } from '../core/numbers.js';
import { plural } from '../core/plural.js';

const LOCALE = 'en-US';
export const SHORT_DIGITS = 6;

export const grouped = (n: number | bigint): string => n.toLocaleString(LOCALE);

export const counted = (n: number, noun: string): string => plural(n, noun, grouped(n));

/** Three digits of a whole number: `1.2e15` if it is just that, and `1.20…e15` if digits were cut. A small one is given in full. */
export function short(n: bigint | string): string {
  const digits = String(n);
  if (digits.length <= SHORT_DIGITS) return grouped(BigInt(n));
  const head = `${digits[0]}.${digits.slice(1, 3)}`;
  return `${/[^0]/.test(digits.slice(3)) ? `${head}…` : head.replace(/\.?0*$/, '')}e${digits.length - 1}`;
}

/** A value of which only the logarithm is known. It is rounded, since that is not exact. */
export function fromLog10(log: number): string {
  if (log < SHORT_DIGITS) return grouped(Math.round(10 ** log));
  // Rounding 9.996 carries into the exponent.
  const [head, carry] = (10 ** (log % 1)).toExponential(2).split('e');
  return `about ${head}e${Math.floor(log) + Number(carry)}`;
}

/** A count or a total: `2^46` if it is just that, else `1.23…e15`. */
export function readableCount(value: bigint | string): string {
  const n = BigInt(value);
  return String(n).length > SHORT_DIGITS && (n & (n - 1n)) === 0n ? `2^${bitLength(n) - 1}` : short(n);
}

/** A start, by the power of two that it is near, if there is one: `2^71 + 1.2e15`, `2^64 − 1`, `3.14…e21`. */
export function readableStart(value: bigint | string): string {
  const n = BigInt(value);
  if (String(n).length <= SHORT_DIGITS) return grouped(n);
  const power = 1n << BigInt(bitLength(n) - 1);
  const [above, below] = [n - power, 2n * power - n];
  if (above > 0n && above < power / 16n) return `${readableCount(power)} + ${readableCount(above)}`;
  return below < 1000n ? `${readableCount(2n * power)} − ${below}` : readableCount(n);
}

/** A measured amount, such as a speed, rounded to three digits. */
export function rate(n: number): string {
  const rounded = Number(n.toPrecision(3));
  return rounded < 1000 ? String(rounded) : rounded < 1e6 ? grouped(rounded) : rounded.toExponential().replace('+', '');
}

/** Whole from 100 up. A trial run earns far less than 1, which must not show as 0. */
export const credit = (n: number): string =>
  n >= 100 ? grouped(Math.floor(n)) : n.toLocaleString(LOCALE, { maximumSignificantDigits: 3 });

export const compact = (n: number): string =>
  n.toLocaleString(LOCALE, { notation: 'compact', maximumSignificantDigits: 3 });

/** Only all is 100%, and only nothing is 0%. */
export function percent(part: bigint, whole: bigint): string {
  const hundredths = whole === 0n ? 0n : (part * 10_000n) / whole;
  return hundredths === 0n && part > 0n ? '<0.01%' : `${Number(hundredths) / 100}%`;
}

/** Quotas, credit and competitions all go by UTC, so every time is shown in it. */
export const moment = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;

/** A sentence of the server's, with its times as `moment` gives them. */
export const withMoments = (text: string): string => text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, moment);

/** `0-3, 7` */
export function runs(indexes: readonly number[]): string {
  const firsts = indexes.filter((i) => !indexes.includes(i - 1));
  const lasts = indexes.filter((i) => !indexes.includes(i + 1));
  return firsts.map((first, i) => (first === lasts[i] ? `${first}` : `${first}-${lasts[i]}`)).join(', ');
}
