// Which of a machine's devices is the best, and which are only one card seen through a second driver.
import type { Device } from './engine.js';

const KINDS: Device['kind'][] = ['gpu', 'accelerator', 'cpu', 'threads'];

/**
 * A "compute unit" is whatever a vendor calls one. These are the integer lanes of each: NVIDIA's multiprocessor, AMD's
 * compute unit, Intel's execution unit and Apple's core.
 */
const MAKERS = [
  { pattern: /nvidia/i, lanes: 64 },
  { pattern: /\bamd\b|advanced micro|radeon/i, lanes: 64 },
  { pattern: /intel/i, lanes: 8 },
  { pattern: /apple/i, lanes: 128 },
  { pattern: /qualcomm|adreno/i, lanes: 64 },
];
const UNKNOWN_LANES = 16;
/** Drivers have reported 0 and 42949672. */
const CLOCK_MHZ = { least: 100, most: 10_000, guess: 1000 };

/** Platforms that serve any maker's cards, the better first. They give no UUID, or not the one of the maker's driver. */
const SECOND_DRIVERS = [/rusticl|portable computing/i, /OpenCLOn12|clover|clvk/i];

/** OpenCLOn12 gives Microsoft as the vendor, and the maker in the name. */
const makerOf = ({ vendor, name }: Device) => MAKERS.find(({ pattern }) => pattern.test(`${vendor} ${name}`));

/** 0 for a maker's own driver. */
const driverRank = ({ platform }: Device): number => SECOND_DRIVERS.findIndex((name) => name.test(platform)) + 1;

function strength(device: Device): number {
  const { kind, computeUnits, clockMHz } = device;
  const lanes = kind === 'gpu' ? (makerOf(device)?.lanes ?? UNKNOWN_LANES) : 1;
  return (
    computeUnits * lanes * (clockMHz >= CLOCK_MHZ.least && clockMHz <= CLOCK_MHZ.most ? clockMHz : CLOCK_MHZ.guess)
  );
}

export const isBetterKind = (a: Device, b: Device): boolean => KINDS.indexOf(a.kind) < KINDS.indexOf(b.kind);

/** The devices that are worth using, each once and the best first. */
export function ranked(devices: readonly Device[]): Device[] {
  // The Basic Render Driver is Windows's GPU in software.
  const usable = devices.filter(({ unusable, name }) => !unusable && !/Microsoft Basic Render/i.test(name));
  const gpus = usable.filter(({ kind }) => kind === 'gpu');
  const replaces = (a: Device, b: Device): boolean =>
    driverRank(a) === driverRank(b)
      ? a.uuid !== undefined && a.uuid === b.uuid && a.index < b.index
      : driverRank(a) < driverRank(b) && makerOf(a) === makerOf(b);
  return usable
    .filter((device) => device.kind !== 'gpu' || !gpus.some((other) => replaces(other, device)))
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || strength(b) - strength(a));
}
