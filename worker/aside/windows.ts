// What the Win32 API says of the power supply and of the last input.

async function bind() {
  const { default: koffi } = await import('koffi');
  const [kernel, user] = [koffi.load('kernel32.dll'), koffi.load('user32.dll')];
  return {
    powerStatus: kernel.func('int __stdcall GetSystemPowerStatus(void *status)'),
    ticks: kernel.func('uint32_t __stdcall GetTickCount()'),
    lastInput: user.func('int __stdcall GetLastInputInfo(void *info)'),
  };
}

let bound: ReturnType<typeof bind> | undefined;

function win32(): ReturnType<typeof bind> {
  bound ??= bind();
  return bound;
}

export async function onBatteryInWindows(): Promise<boolean> {
  // SYSTEM_POWER_STATUS begins with ACLineStatus: 0 is offline, 1 online and 255 unknown.
  const status = new Uint8Array(12);
  if (!(await win32()).powerStatus(status) || status[0] === 255) throw new Error('Windows does not know');
  return status[0] === 0;
}

export async function idleSecondsInWindows(): Promise<number> {
  const { lastInput, ticks } = await win32();
  // LASTINPUTINFO is its own size, and then the tick count at the last input. Ticks wrap after 49 days.
  const info = Uint32Array.of(8, 0);
  if (!lastInput(info)) throw new Error('Windows does not know');
  return ((ticks() - (info[1] ?? 0)) >>> 0) / 1000;
}
