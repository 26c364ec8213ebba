// What the server's benchmarks share: their statistics, their verdicts, and how they begin and end.
import { cleanUp } from './load-rig.js';

export const quantile = (times: readonly number[], share: number): number =>
  times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))] ?? Number.NaN;
export const mean = (numbers: readonly number[]): number => numbers.reduce((sum, n) => sum + n, 0) / numbers.length;

export function verdict(met: boolean): string {
  if (!met) process.exitCode = 1;
  return met ? 'ok' : 'MISSED';
}

/** Two runs of one build differ by about as much as this leaves. */
const BASELINE_TARGET = 0.95;
/** Short, so that both builds meet the same swings in the machine's speed. */
export const TURN_SECONDS = 0.5;

/** Measures this build and the baseline in turns. `rateOf` gives the cycles a second of one turn. */
export async function compareRates<Grid>(
  title: string,
  [ours, theirs]: [Grid, Grid],
  turns: number,
  rateOf: (grid: Grid) => Promise<number>,
): Promise<void> {
  const rates = new Map<Grid, number[]>([ours, theirs].map((grid) => [grid, []]));
  for (let turn = 0; turn < turns; turn++) {
    for (const grid of turn % 2 === 0 ? [ours, theirs] : [theirs, ours]) rates.get(grid)?.push(await rateOf(grid));
  }
  const [own = [], other = []] = rates.values();
  const spread = (all: number[]): string =>
    `${mean(all).toFixed(0)} (p10 ${quantile(all, 0.1).toFixed(0)}, p90 ${quantile(all, 0.9).toFixed(0)})`;
  const ratio = mean(own) / mean(other);
  console.log(`\n${title}: ${spread(own)} cycles a second, and the baseline ${spread(other)}`);
  console.log(`  ${ratio.toFixed(3)} times, target ${BASELINE_TARGET}: ${verdict(ratio >= BASELINE_TARGET)}`);
}

async function finish(): Promise<void> {
  for (const step of cleanUp.splice(0).reverse()) await step();
}

/** Stops the servers and drops the databases at the end, also after Ctrl-C. */
export async function runBenchmark(server: string | undefined, run: (server: string) => Promise<void>): Promise<void> {
  if (!server) {
    console.error('Name a PostgreSQL server with --database postgres://user:password@host:5432/postgres.');
    process.exit(2);
  }
  process.on('SIGINT', () => void finish().finally(() => process.exit(1)));
  await run(server).finally(finish);
}
