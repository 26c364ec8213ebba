// What a server says about itself. All of it is plain text.
import { z } from 'zod';
import { line } from './values.js';

const paragraphs = (maxLength: number) =>
  z
    .string()
    .overwrite((text) => text.replace(/\r\n?/g, '\n').trim())
    .max(maxLength)
    .regex(/^(?:[^\p{Cc}\p{Cs}]|[\n\t])*$/u, 'Control characters are not allowed.');

export const projectReply = z.object({
  name: z.string(),
  description: z.string(),
  contact: z.string().describe('How to reach the admin, such as an email address or a web page.'),
  notice: z.string().describe('News for volunteers, which each worker shows once.'),
});

export const projectChange = z
  .strictObject({
    name: line(100).trim().min(1, 'The project needs a name.'),
    description: paragraphs(2000).nullable(),
    contact: line(200).trim().nullable(),
    notice: paragraphs(500).nullable(),
  })
  .partial()
  .meta({
    description: 'A field that is left out stays as it is. Empty text or null clears one.',
    examples: [{ name: 'Hailstone Hunt', contact: 'admin@example.org', notice: 'Down on Sunday from 9 to 10 UTC.' }],
  });

export type Project = z.infer<typeof projectReply>;
