import { jsonText } from '../../core/json.js';
import { adminOf, type Caller } from '../auth/access.js';
import type { Queries } from '../database/connect.js';

/**
 * Logs a change that the admin made, such as `('user.change', 'user 7', { suspended: true })`. Call it in the
 * change's own transaction, so that neither exists without the other. `details` must hold no secret.
 */
export async function recordAdminAct(
  tx: Queries,
  caller: Caller | null,
  now: Date,
  action: string,
  subject: string,
  details: object = {},
): Promise<void> {
  const json = jsonText(details);
  await tx`
    insert into admin_log (at, token_name, action, subject, details)
    values (${now}, ${adminOf({ caller }).name}, ${action}, ${subject}, ${json}::text::jsonb)`;
}
