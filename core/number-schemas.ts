// Big numbers in JSON. An input schema reads them into bigints. An output schema holds no transform, because the
// server serialises its replies through it.
import { z } from 'zod';
import { InputError } from './failure.js';
import { parseNumber } from './numbers.js';

const DECIMAL = /^\d{1,40}$/;

export const bigInput = z
  .union([z.string(), z.number()], { error: 'Expected a whole number, or a string such as "2^71".' })
  .transform((value, context): bigint => {
    // A result has 128 of these, all in this form.
    if (typeof value === 'string' && DECIMAL.test(value)) return BigInt(value);
    try {
      return parseNumber(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue({ code: 'custom', message: error.message });
      return z.NEVER;
    }
  })
  .meta({ description: 'A whole number: "1000", 1000, "1_000", "1e12", "2^71" or "2^71+5".' });

/** A list that a program wrote, which may be long. It takes only decimal, and gives up at the first item that is not. */
export const bigListInput = z.array(z.unknown()).transform((items, context): readonly bigint[] => {
  const isDecimal = (item: unknown): boolean =>
    (typeof item === 'string' || Number.isSafeInteger(item)) && DECIMAL.test(String(item));
  const bad = items.findIndex((item) => !isDecimal(item));
  if (bad === -1) return items.map((item) => BigInt(String(item)));
  context.addIssue({ code: 'custom', path: [bad], message: 'Expected a whole number, as a decimal string.' });
  return z.NEVER;
});

export const bigOutput = z.string().regex(/^\d+$/).meta({ description: 'A whole number in decimal.' });
