import { PATHS, type Path, type Usage } from './engine.js';

export const noUsage = (): Usage => ({
  numbers: { merged: 0n, sieve: 0n, direct: 0n, bigint: 0n },
  redone: 0,
  profile: { kernelSeconds: {} },
  memoryBytes: 0,
  vendorCode: false,
});

/** The path that counted the most, since `before`. */
export function mainPath(usage: Usage, before = noUsage()): Path {
  const counted = (path: Path): bigint => usage.numbers[path] - before.numbers[path];
  return PATHS.reduce((main, path) => (counted(path) > counted(main) ? path : main));
}
