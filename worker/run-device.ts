import { setTimeout as sleep } from 'node:timers/promises';
import type { Runner } from './device/runner.js';
import { messageOf } from './log.js';
import type { Host } from './network/host.js';

/**
 * Runs the hosts of one device until `signal`, or until the device or the server puts an end to them, which it
 * throws. `running` is the runner's `run`, which may have begun before there was a server to work for.
 */
export async function runDevice(
  runner: Runner,
  running: Promise<void>,
  hosts: readonly Host[],
  { signal, handBack }: { signal: AbortSignal; handBack: boolean },
): Promise<void> {
  const { timing, log } = runner.options;
  const stop = (): void => runner.stop();
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  const checkpoint = (): Promise<boolean[]> => Promise.all(hosts.map((host) => host.queue.checkpoint()));
  const timer = setInterval(checkpoint, timing.checkpoint * 1000);
  const talking = Promise.allSettled(
    hosts.map((host) =>
      host.run(handBack).catch((error: unknown) => {
        if (!host.post) return log.warn({}, messageOf(error));
        stop();
        throw error;
      }),
    ),
  );

  const [computed] = await Promise.allSettled([running]);
  signal.removeEventListener('abort', stop);
  clearInterval(timer);
  for (const host of hosts) host.stop();
  await Promise.all([checkpoint(), Promise.race([talking, sleep(timing.farewell * 1000, 0, { ref: false })])]);
  for (const host of hosts) host.connection.close();
  const ends = [computed, ...(await talking)];
  if ((await checkpoint()).includes(false))
    log.error({}, 'The latest progress is not saved, and will be counted again.');
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
}
