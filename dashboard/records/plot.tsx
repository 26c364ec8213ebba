import { bitLength } from '../../core/numbers.js';
import type { Records } from '../../core/protocol/records.js';
import { counted, grouped, short } from '../format.js';
import { Chart } from '../parts/chart.js';
import { h } from '../vendor/preact.js';

/** Steps against size. Path records are about their peaks, so their plot is of those. */
export function RecordPlot({ kind, rows }: Records) {
  const points = rows.toSorted((a, b) => Number(BigInt(a.start) - BigInt(b.start)));
  const what = kind === 'path' ? 'The bits of the peak' : 'Steps';
  const describe = (i: number): string => {
    const { start = '1', steps = 0, peak = '1' } = points[i] ?? {};
    return `${grouped(BigInt(start))}: ${counted(steps, 'step')}, peak ${short(peak)}`;
  };
  return (
    <div>
      <Chart
        label={`${what} against the size of the start`}
        kind="dots"
        height={300}
        x={points.map(({ start }) => Math.log2(Number(start)))}
        y={points.map(({ steps, peak }) => (kind === 'path' ? bitLength(BigInt(peak)) : steps))}
        tick={grouped}
        describe={describe}
      />
      <p class="muted small centred">{what} against the size of the start, on a log scale.</p>
    </div>
  );
}
