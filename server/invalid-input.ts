// What is wrong with a request, in words for people.
import type { FastifyError } from 'fastify';

type Issue = NonNullable<FastifyError['validation']>[number];

const TYPES: Record<string, string> = {
  int: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'a JSON object',
};

function bound({ origin, inclusive = true }: Issue['params'], limit: unknown, words: [string, string]): string {
  const amount = `${words[inclusive ? 0 : 1]} ${limit}`;
  if (origin === 'string') return `It must have ${amount} ${limit === 1 ? 'character' : 'characters'}`;
  return origin === 'array' ? `It must list ${amount}` : `It must be ${amount}`;
}

/** Zod's own wording is replaced, and a message that a schema gives is kept. */
function reworded({ keyword, params, message = 'Invalid' }: Issue): string {
  if (!/^(Too big|Too small|Invalid input|Invalid option):/.test(message)) return message;
  if (keyword === 'too_big') return bound(params, params.maximum, ['at most', 'below']);
  if (keyword === 'too_small') return bound(params, params.minimum, ['at least', 'above']);
  if (keyword === 'invalid_value')
    return `It must be one of ${JSON.stringify(params.values).slice(1, -1).replaceAll(',', ', ')}`;
  const type = TYPES[String(params.expected)];
  if (!type) return message;
  return message.endsWith('undefined') ? `It is missing, and must be ${type}` : `It must be ${type}`;
}

export function describeInvalid({ validation = [], validationContext }: FastifyError): string {
  const sentences = validation.slice(0, 3).map((issue) => {
    const field = issue.instancePath.slice(1).replaceAll('/', '.') || validationContext;
    return `${field}: ${reworded(issue).slice(0, 300).replace(/\.?$/, '.')}`;
  });
  return sentences.join(' ');
}
