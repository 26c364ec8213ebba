import { z } from 'zod';
import { named, nameInput } from './names.js';
import { time } from './values.js';

const scope = z.enum(['admin', 'metrics']).describe('A `metrics` token can only read /metrics.');

export const tokenRequest = z
  .strictObject({ name: nameInput, scope: scope.default('admin') })
  .meta({ examples: [{ name: 'Grace' }, { name: 'prometheus', scope: 'metrics' }] });
export const tokenReply = named.extend({ scope, createdAt: time });
export const newTokenReply = tokenReply.extend({ token: z.string().describe('Shown only now.') });

export type AdminToken = z.infer<typeof tokenReply>;
