// What the server's benchmarks share: their statistics, their verdicts, and how they begin and end.
import { cleanUp } from './load-rig.js';

export const quantile = (times: readonly number[], share: number): number =>
  times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))] ?? Number.NaN;
export const mean = (numbers: readonly number[]): number => numbers.reduce((sum, n) => sum + n, 0) / numbers.length;

export function verdict(met: boolean): string {
  if (!met) process.exitCode = 1;
  return met ? 'ok' : 'MISSED';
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
