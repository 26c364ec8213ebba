import { PATHS, type Path, type Usage } from './engine.js';

export const noUsage = (): Usage => ({
  numbers: { merged: 0n, sieve: 0n, direct: 0n, bigint: 0n },
  redone: 0,
  profile: { kernelSeconds: {} },
  memoryBytes: 0,
  vendorCode: false,
});

/** The path that counted the most. */
export const mainPath = ({ numbers }: Usage): Path =>
  PATHS.reduce((main, path) => (numbers[path] > numbers[main] ? path : main));
