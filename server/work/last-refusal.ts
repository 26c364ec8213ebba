// A host's row keeps why its last lease was empty, so that the admin can be given the same reason.
import type { LeaseReply } from '../../core/protocol/work.js';
import type { Queries } from '../database/connect.js';
import type { AskingHost } from './lease-state.js';

/** It writes only a change, so a busy host's lease costs no more. To hold enough, or to have no campaign, is no hindrance. */
export async function noteRefusal(sql: Queries, host: AskingHost, { reason, message }: LeaseReply): Promise<void> {
  const hindered = reason !== undefined && reason !== 'holding-enough' && reason !== 'no-campaign';
  const refusal = { refusalReason: hindered ? reason : null, refusalMessage: (hindered && message) || null };
  if (refusal.refusalMessage === host.refusalMessage) return;
  await sql`update hosts set ${sql(refusal)} where id = ${host.hostId}`;
}
