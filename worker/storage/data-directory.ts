// What a worker keeps in its data directory:
//   worker/lock/     held by the one worker that runs here
//   worker/paused    there while it is to pause
//   worker/id.json   what makes its devices the same hosts at the next start
//   worker/SERVER/HOST/   see host-folder.ts
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { z } from 'zod';
import { Failure } from '../../core/failure.js';
import { type Clock, sleep, systemClock } from '../clock.js';
import type { Log } from '../log.js';
import { fileNameFor, readRecord, writeRecord } from './stored-json.js';

const BEAT_MS = 1000;
const STALE_SECONDS = 4;
const POLL_SECONDS = 0.2;

// Node ignores this signal, so that a write past `ulimit -f` just fails. proper-lockfile would make it fatal again.
process.on('SIGXFSZ', () => {});

export class DataDirectory {
  private readonly root: string;

  constructor(
    readonly path: string,
    private readonly clock: Clock = systemClock,
  ) {
    this.root = join(path, 'worker');
  }

  /**
   * Whether a worker runs here. Its lock's time changes every second. That is watched, and never compared with this
   * machine's clock, which may have been set since a crash.
   */
  async inUse(): Promise<boolean> {
    const lastBeat = async (): Promise<number | undefined> =>
      (await stat(join(this.root, 'lock')).catch(() => undefined))?.mtimeMs;
    const first = await lastBeat();
    for (let waited = 0; first !== undefined && waited < STALE_SECONDS; waited += POLL_SECONDS) {
      await sleep(this.clock, POLL_SECONDS);
      const beat = await lastBeat();
      if (beat !== first) return beat !== undefined;
    }
    return false;
  }

  /** Gives the function that unlocks. `lost` is called if the lock is taken away. */
  async lock(lost: (failure: Failure) => void): Promise<() => Promise<void>> {
    const taken = new Failure(`Another worker is using ${this.path}: stop it, or choose another --data.`);
    const lockfilePath = join(this.root, 'lock');
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    if (existsSync(lockfilePath)) {
      if (await this.inUse()) throw taken;
      await rm(lockfilePath, { recursive: true, force: true });
    }
    const onCompromised = (): void => lost(new Failure(`${lockfilePath} was removed or taken, so this worker stops.`));
    const unlock = await lockfile
      .lock(this.root, { lockfilePath, update: BEAT_MS, stale: Number.MAX_SAFE_INTEGER, onCompromised })
      .catch((error: NodeJS.ErrnoException) => {
        throw error.code === 'ELOCKED' ? taken : error;
      });
    // It refuses to release a lock that was lost.
    return () => unlock().catch(() => {});
  }

  get paused(): boolean {
    return existsSync(join(this.root, 'paused'));
  }

  async setPaused(paused: boolean): Promise<void> {
    if (!paused) return rm(join(this.root, 'paused'), { force: true });
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    await writeFile(join(this.root, 'paused'), '');
  }

  /** Random, and made at the first start. */
  async id(log: Log): Promise<string> {
    const path = join(this.root, 'id.json');
    const known = await readRecord(path, z.string(), log, 'its devices may register as new hosts');
    if (known) return known;
    const id = randomUUID();
    await writeRecord(path, id);
    return id;
  }

  hostFolder(server: string, deviceId: string): string {
    return join(this.root, fileNameFor(server), fileNameFor(deviceId));
  }

  /** The folders of all the hosts that have worked for `server` from here. */
  async hostFolders(server: string): Promise<string[]> {
    const parent = join(this.root, fileNameFor(server));
    const entries = existsSync(parent) ? await readdir(parent, { withFileTypes: true }) : [];
    return entries.filter((entry) => entry.isDirectory()).map((entry) => join(parent, entry.name));
  }
}
