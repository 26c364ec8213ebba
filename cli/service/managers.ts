// Installs and removes the worker's service for this user, with each system's own commands. None needs an administrator.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Failure } from '../../core/failure.js';
import { printable } from '../../core/printable.js';
import { type CommandLine, launchdAgent, scheduledTask, systemdUnit } from './definitions.js';

/** Not "collatz-worker", the name of the unit for a whole machine in deploy/systemd. */
const NAME = 'collatz-grid-worker';

export interface ServiceManager {
  installed(): Promise<boolean>;
  /** Starts it too. It gives what the user should know. */
  install(worker: CommandLine): Promise<string>;
  /** Stops it too. */
  remove(): Promise<void>;
}

async function run(program: string, ...args: string[]): Promise<void> {
  try {
    await promisify(execFile)(program, args, { windowsHide: true });
  } catch (error) {
    const { code, stderr } = error as NodeJS.ErrnoException & { stderr?: string };
    const cause = code === 'ENOENT' ? `this machine has no ${program}` : printable(stderr?.trim() || `status ${code}`);
    throw new Failure(`"${program} ${args.join(' ')}" failed: ${cause}`);
  }
}

const succeeds = (program: string, ...args: string[]): Promise<boolean> =>
  run(program, ...args).then(
    () => true,
    () => false,
  );

/** Writes a service's file for the manager to take in. It is not left behind if that fails. */
async function register(path: string, content: string | Buffer, takeIn: () => Promise<void>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
  await takeIn().catch(async (error: unknown) => {
    await rm(path);
    throw error;
  });
}

function systemd(): ServiceManager {
  const path = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', `${NAME}.service`);
  return {
    installed: async () => existsSync(path),
    async install(worker) {
      await register(path, systemdUnit(worker), async () => {
        await run('systemctl', '--user', 'daemon-reload');
        await run('systemctl', '--user', 'enable', NAME);
        await run('systemctl', '--user', 'restart', NAME);
      });
      return `Its log: journalctl --user -u ${NAME}\nTo have it run from boot, also with nobody logged in: loginctl enable-linger`;
    },
    async remove() {
      await run('systemctl', '--user', 'disable', '--now', NAME);
      await rm(path);
      await run('systemctl', '--user', 'daemon-reload');
    },
  };
}

function launchd(log: string): ServiceManager {
  const path = join(homedir(), 'Library', 'LaunchAgents', `${NAME}.plist`);
  const domain = `gui/${userInfo().uid}`;
  const unload = (): Promise<boolean> => succeeds('launchctl', 'bootout', `${domain}/${NAME}`);
  return {
    installed: async () => existsSync(path),
    async install(worker) {
      await unload();
      const agent = launchdAgent(NAME, [...worker, '--log', log]);
      await register(path, agent, () => run('launchctl', 'bootstrap', domain, path));
      return `Its log is ${log}.`;
    },
    async remove() {
      await unload();
      await rm(path);
    },
  };
}

function taskScheduler(log: string): ServiceManager {
  const { username } = userInfo();
  // All the users of a machine share one list of tasks.
  const task = ['/TN', `${NAME}-${username}`];
  return {
    installed: () => succeeds('schtasks', '/Query', ...task),
    async install(worker) {
      const user = [process.env.USERDOMAIN, username].filter(Boolean).join('\\');
      const xml = Buffer.from(`\ufeff${scheduledTask(user, [...worker, '--log', log])}`, 'utf16le');
      const path = join(dirname(log), `${NAME}.xml`);
      await succeeds('schtasks', '/End', ...task);
      await register(path, xml, () => run('schtasks', '/Create', ...task, '/XML', path, '/F'));
      await rm(path);
      await run('schtasks', '/Run', ...task);
      return `Its log is ${log}.`;
    },
    async remove() {
      await succeeds('schtasks', '/End', ...task);
      await run('schtasks', '/Delete', ...task, '/F');
    },
  };
}

/** `log` is the file for the worker's log, on a system that keeps none itself. */
export function serviceManager(log: string): ServiceManager {
  if (process.platform === 'win32') return taskScheduler(log);
  return process.platform === 'darwin' ? launchd(log) : systemd();
}
