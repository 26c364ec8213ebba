// What a worker can tell of the machine around it.
import psList from 'ps-list';
import type { Device } from '../../engine/engine.js';
import { outputOf, sysDevices } from './system.js';
import { temperatureOf } from './temperature.js';
import { idleSecondsInWindows, onBatteryInWindows } from './windows.js';

/** Each throws, with the cause, where the machine cannot tell. */
export interface Senses {
  date(): Date;
  /** The names or paths of all that runs. */
  programs(): Promise<string[]>;
  onBattery(): Promise<boolean>;
  /** Since the last touch of the keyboard or the mouse. */
  idleSeconds(): Promise<number>;
  /** In degrees Celsius. */
  temperature(device: Device): Promise<number>;
}

export async function onBatteryInLinux(folder = '/sys/class/power_supply'): Promise<boolean> {
  const supplies = await Promise.all(
    (await sysDevices(folder)).map((read) =>
      Promise.all([read('type'), read('scope'), read('status'), read('online')]),
    ),
  );
  // The scope of a wireless mouse's battery is "Device".
  const own = supplies.filter(([, scope]) => scope !== 'Device');
  if (own.length === 0) throw new Error('the system lists no battery and no power supply');
  const pluggedIn = own.some(([type, , , online]) => type !== 'Battery' && Number(online) > 0);
  return !pluggedIn && own.some(([, , status]) => status === 'Discharging');
}

async function onBattery(): Promise<boolean> {
  if (process.platform === 'win32') return onBatteryInWindows();
  if (process.platform === 'darwin') return /'(Battery|UPS) Power'/.test(await outputOf('pmset', '-g', 'ps'));
  return onBatteryInLinux();
}

function numberIn(text: string, pattern: RegExp): number {
  const [, digits] = pattern.exec(text) ?? [];
  if (digits === undefined) throw new Error('the system gave no idle time');
  return Number(digits);
}

/** Linux has no one interface for it: GNOME has its own, and other desktops have X11's. */
async function idleSecondsInLinux(): Promise<number> {
  const monitor = 'org.gnome.Mutter.IdleMonitor';
  const call = ['--user', 'call', monitor, '/org/gnome/Mutter/IdleMonitor/Core', monitor, 'GetIdletime'];
  // Under Wayland, X11 sees only the input that goes to its own windows.
  const askX11 = (): Promise<string> => (process.env.WAYLAND_DISPLAY ? Promise.reject() : outputOf('xprintidle'));
  const milliseconds = await outputOf('busctl', ...call)
    .catch(askX11)
    .catch(() => Promise.reject(new Error('that needs GNOME, or X11 with xprintidle')));
  return numberIn(milliseconds, /(\d+)\s*$/) / 1000;
}

async function idleSeconds(): Promise<number> {
  if (process.platform === 'win32') return idleSecondsInWindows();
  if (process.platform !== 'darwin') return idleSecondsInLinux();
  return numberIn(await outputOf('ioreg', '-r', '-d', '1', '-c', 'IOHIDSystem'), /"HIDIdleTime" = (\d+)/) / 1e9;
}

async function programs(): Promise<string[]> {
  // A Windows game under Wine or Proton has the loader's name. Its own begins the command line.
  const gameIn = (command = ''): string[] => /^[a-z]:\\.*?\.exe/i.exec(command) ?? [];
  return (await psList()).flatMap(({ name, cmd }) => [name, ...gameIn(cmd)]);
}

export const systemSenses: Senses = {
  date: () => new Date(),
  programs,
  onBattery,
  idleSeconds,
  temperature: (device) => temperatureOf(device),
};
