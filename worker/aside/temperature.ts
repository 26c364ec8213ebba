// A device's temperature: from nvidia-smi, which comes with NVIDIA's driver, or else from Linux's sensors.
import type { Device } from '../../engine/engine.js';
import { outputOf, sysDevices } from './system.js';

/** The names under which Linux's drivers list their sensors. */
const CPU_SENSORS = ['coretemp', 'k10temp', 'zenpower', 'cpu_thermal'];
const GPU_SENSORS: [vendor: RegExp, names: string[]][] = [
  [/amd|advanced micro/i, ['amdgpu']],
  [/intel/i, ['i915', 'xe']],
];

async function nvidiaTemperatures({ uuid }: Device): Promise<number[]> {
  const table = await outputOf('nvidia-smi', '--query-gpu=uuid,temperature.gpu', '--format=csv,noheader,nounits');
  const cards = table.trim().split('\n');
  // A row is "GPU-5fd4f087-86f3-7a43-b711-4771313afc50, 61", and OpenCL gives the same UUID without its dashes.
  const own = cards.filter((card) => uuid && card.replaceAll('-', '').includes(uuid));
  return (own.length > 0 ? own : cards).map((card) => Number(card.split(',')[1]));
}

async function linuxTemperatures({ kind, vendor }: Device, folder: string): Promise<number[]> {
  const names = kind === 'cpu' || kind === 'threads' ? CPU_SENSORS : GPU_SENSORS.find(([of]) => of.test(vendor))?.[1];
  const read = (await sysDevices(folder)).map(async (sensor) => {
    if (!names?.includes((await sensor('name')) ?? '')) return Number.NaN;
    // Intel's xe driver has no first sensor.
    return Number((await sensor('temp1_input')) ?? (await sensor('temp2_input'))) / 1000;
  });
  return Promise.all(read);
}

/** Where it cannot be told which of a vendor's cards is this one, the hottest counts. */
export async function temperatureOf(device: Device, sensorFolder = '/sys/class/hwmon'): Promise<number> {
  const read = /nvidia/i.test(device.vendor) ? nvidiaTemperatures(device) : linuxTemperatures(device, sensorFolder);
  const known = (await read).filter((degrees) => degrees > 0);
  if (known.length === 0) throw new Error('no sensor was found for it');
  return Math.max(...known);
}
