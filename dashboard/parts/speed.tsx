import type { Period, Speed } from '../../core/protocol/overview.js';
import { moment, rate, short } from '../format.js';
import { speedSince } from '../mean-speed.js';
import { Fragment, h } from '../vendor/preact.js';
import { Chart } from './chart.js';
import { Card } from './layout.js';
import { Live } from './live.js';
import { choice } from './tabs.js';

const PERIODS: Record<Period, string> = { '10m': '10 minutes', '24h': '24 hours', '30d': '30 days' };

/** A younger search has too little to show for a day. */
const YOUNG_MS = 3 * 3_600_000;

function SpeedChart({ period, since, speed }: { period: Period; since: string; speed: Speed }) {
  const { rows, numbers, numbersPerSecond } = speedSince(speed, since);
  if (numbers === 0n) return <p class="note">Nothing to draw yet for the last {PERIODS[period]}.</p>;
  const y = rows.map((row) => row.numbersPerSecond);
  return (
    <Fragment>
      <p class="muted small">
        <span class="value">{rate(numbersPerSecond)}</span> a second on average, and {short(numbers)} in this period
      </p>
      <Chart
        label="Numbers validated a second"
        kind="area"
        height={200}
        x={rows.map((row) => Date.parse(row.start) / 1000)}
        y={y}
        tick={rate}
        describe={(i) => `${moment(rows[i]?.start ?? '')}: ${rate(y[i] ?? 0)} a second`}
      />
    </Fragment>
  );
}

/** `since` is when the first campaign began. */
export function SpeedCard({ since }: { since: string }) {
  const usual = Date.now() - Date.parse(since) < YOUNG_MS ? '10m' : '24h';
  const { chosen: period, tabs } = choice('period', 'Period', PERIODS, usual);
  return (
    <Card title="Numbers validated" aside={tabs} span={8}>
      <Live<Speed> path={`speed?period=${period}`} seconds={period === '10m' ? 5 : 60}>
        {(speed) => <SpeedChart period={period} since={since} speed={speed} />}
      </Live>
    </Card>
  );
}
