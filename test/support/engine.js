import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chooseDevices, listDevices } from '../../dist/engine/devices.js';
import { openEngine } from '../../dist/engine/process/child-engine.js';
import { scratch } from './cli.js';

const devices = await listDevices();

export const cpuEngine = devices.at(-1);
export const openClDevice = devices.some((device) => device.kind !== 'threads' && !device.unusable)
  ? chooseDevices(devices, 'opencl').devices[0]
  : undefined;
export const needsOpenCl = { skip: !openClDevice && 'needs an OpenCL device' };

/** An engine that is closed when the test ends. */
export async function testEngine(t, options = {}, device = openClDevice) {
  const engine = await openEngine(device, options);
  t.teardown(() => engine.close());
  return engine;
}

export const RANGES_FILE = fileURLToPath(new URL('../ranges.csv', import.meta.url));

/** The rows of ranges.csv, which were computed outside this project. */
export const RANGES = readFileSync(RANGES_FILE, 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => {
    const [start, count, maxSteps, maxStart, totalSteps, , why] = line.split(',');
    const tally = { maxSteps: Number(maxSteps), maxStart: BigInt(maxStart), totalSteps: BigInt(totalSteps) };
    return { start: BigInt(start), count: BigInt(count), tally, why, line };
  });

export const rangeRow = (start, count) => RANGES.find((row) => row.start === start && row.count === count);

/** A copy of the kernels in which one file's `right` is replaced by `wrong`. */
export function brokenKernels(t, file, right, wrong) {
  const directory = scratch(t);
  cpSync(fileURLToPath(new URL('../../kernels', import.meta.url)), directory, { recursive: true });
  const source = readFileSync(join(directory, file), 'utf8');
  if (!source.includes(right)) throw new Error(`${file} no longer has ${right}`);
  writeFileSync(join(directory, file), source.replace(right, wrong));
  return directory;
}
