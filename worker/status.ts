import { elapsed } from './bell.js';
import type { Runner } from './device/runner.js';
import type { Host } from './network/host.js';

export interface DeviceStatus {
  device: string;
  /** The task being counted. `number` is 1 for the first since the worker started, and `done` is from 0 to 1. */
  task?: { id: string; number: number; check: boolean; done: number; secondsLeft: number };
  numbersPerSecond?: number;
  /** All that it has counted since the worker started, and how many seconds after that start. */
  numbersCounted: number;
  countedAt: number;
  /** Tasks that wait for the device, and results that wait for the server. */
  queued: number;
  unreported: number;
  /** Why it computes nothing, or what is wrong with the network while it does. */
  waiting?: string;
  retrySeconds?: number;
}

const NOT_READY = {
  stopped: 'Stopped.',
  paused: 'Paused until "collatz resume".',
  recovering: 'Restarting after a failure.',
  testing: 'Building its programs and testing itself.',
};

function reasonToWait(runner: Runner, host: Host | undefined): Pick<DeviceStatus, 'waiting' | 'retrySeconds'> {
  if (runner.state !== 'ready') return { waiting: NOT_READY[runner.state] };
  if (host?.connection.trouble) return { waiting: host.connection.trouble, retrySeconds: host.connection.pauseSeconds };
  if (runner.job) return {};
  if (!host?.refusal) return { waiting: 'Asking for work.' };
  return { waiting: host.refusal.message, retrySeconds: Math.max(0, host.refusal.until - elapsed()) };
}

/** `hosts` are those on the device, its own first. */
export function statusOf(device: string, runner: Runner, hosts: readonly Host[]): DeviceStatus {
  const { job, speeds, speedometer } = runner;
  const status: DeviceStatus = {
    device,
    numbersCounted: speedometer.total,
    countedAt: speedometer.totalAt,
    queued: hosts.flatMap((host) => host.queue.unfinished).filter((task) => task !== job?.task).length,
    unreported: hosts.flatMap((host) => host.queue.unreported).length,
    ...reasonToWait(runner, hosts[0]),
  };
  if (!job || !speeds || runner.state !== 'ready') return status;
  const { id, check } = job.task.assignment;
  const numbersPerSecond = speedometer.numbersPerSecond ?? (check ? speeds.direct : speeds.usual);
  const left = job.queue.numbersLeft(job.task);
  const done = 1 - left / job.queue.sizeOf(job.task);
  return {
    ...status,
    numbersPerSecond,
    task: { id, number: runner.tasksFinished + 1, check, done, secondsLeft: left / numbersPerSecond },
  };
}
