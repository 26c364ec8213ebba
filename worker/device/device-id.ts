import type { Device } from '../../engine/engine.js';

/** The stable id by which a server knows `device`, one of `all` on this machine. */
export function deviceIdOf(device: Device, all: readonly Device[], directoryId: string): string {
  // Only NVIDIA's ids are unique in the world. Other drivers make theirs from the model and the slot, so two
  // machines of one user would be taken for one host.
  if (device.uuid && /nvidia/i.test(device.vendor)) return device.uuid;
  // Not its name, which changes with the driver, and in a container with the machine.
  const place = all.filter((other) => other.kind === device.kind && other.index < device.index).length;
  return `${directoryId}/${device.uuid && device.kind === 'gpu' ? device.uuid : `${device.kind}-${place}`}`;
}
