import { Gauge } from 'prom-client';
import { isActive } from '../accounts/activity.js';
import type { Context } from '../context.js';
import { isUnavailable } from '../database/connect.js';

/** Hosts name their own version, and each name would be a series for Prometheus to keep. */
const MOST_VERSIONS = 50;

export function observeHosts({ sql, now, metrics }: Context): void {
  const countByVersion = () => sql<{ version: string; hosts: number }[]>`
    select case when place <= ${MOST_VERSIONS} then app_version else 'other' end as version, sum(hosts)::int as hosts
    from (
      select h.app_version, count(*) as hosts, row_number() over (order by count(*) desc, h.app_version) as place
      from hosts h join users u on u.id = h.user_id where ${isActive(sql, now())} group by 1
    ) versions group by 1`;
  new Gauge({
    name: 'collatz_active_hosts',
    help: 'The hosts heard from in the last 15 minutes, by app version.',
    labelNames: ['version'],
    registers: [metrics],
    async collect() {
      const counts = await countByVersion().catch((error: unknown) => {
        // The process's own metrics matter most while the database is away.
        if (isUnavailable(error)) return [];
        throw error;
      });
      this.reset();
      for (const { version, hosts } of counts) this.set({ version }, hosts);
    },
  });
}
