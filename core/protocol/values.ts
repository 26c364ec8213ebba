// The values that every route shares.
import { z } from 'zod';

export const id = z.string().min(1).max(100);
export const time = z.iso.datetime();

export const errorReply = z.object({ statusCode: z.int(), error: z.string(), message: z.string() });

/** One line of text from a user or a driver. */
export const line = (maxLength: number): z.ZodString =>
  z
    .string()
    .max(maxLength)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'Control characters are not allowed.');
