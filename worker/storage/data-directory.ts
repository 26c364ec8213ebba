// What a worker keeps in its data directory:
//   worker/lock/     held by the one worker that runs here
//   worker/paused    there while it is to pause, with the time of the pause's end if it has one
//   worker/id.json   what makes its devices the same hosts at the next start
//   worker/new-ids.json   the ids that devices took when another machine turned out to have theirs
//   worker/status.json    for `collatz status`
//   worker/SERVER/HOST/   see server-folder.ts and host-folder.ts
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { z } from 'zod';
import { Failure } from '../../core/failure.js';
import { type Clock, sleep, systemClock } from '../clock.js';
import type { Log } from '../log.js';
import { ServerFolder } from './server-folder.js';
import { readRecord, replaceFile, writeRecord } from './stored-json.js';

const BEAT_MS = 1000;
const STALE_SECONDS = 4;
const POLL_SECONDS = 0.2;

// Node ignores this signal, so that a write past `ulimit -f` just fails. proper-lockfile would make it fatal again.
process.on('SIGXFSZ', () => {});

export class DataDirectory {
  private readonly root: string;
  private statusWritten = Promise.resolve();
  private idsWritten = Promise.resolve();
  private lastStatus = '';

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

  /** The sentence that says how long `collatz pause` holds, while it does. */
  get pauseReason(): string | undefined {
    let until: Date;
    try {
      until = new Date(readFileSync(join(this.root, 'paused'), 'utf8'));
    } catch {
      return undefined;
    }
    if (Number.isNaN(until.getTime())) return 'Paused until "collatz resume".';
    const now = new Date();
    const day = until.toDateString() === now.toDateString() ? '' : ` on ${until.toDateString()}`;
    return until > now ? `Paused until ${until.toTimeString().slice(0, 5)}${day}.` : undefined;
  }

  async pause(until?: Date): Promise<void> {
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    await replaceFile(join(this.root, 'paused'), until?.toISOString() ?? '');
  }

  resume(): Promise<void> {
    return rm(join(this.root, 'paused'), { force: true });
  }

  /** It never fails: the work matters more than the news of it. */
  writeStatus(status: object): Promise<void> {
    const text = JSON.stringify(status);
    this.statusWritten = this.statusWritten
      .then(async () => {
        if (text !== this.lastStatus) await replaceFile(join(this.root, 'status.json'), text);
        this.lastStatus = text;
      })
      .catch(() => {});
    return this.statusWritten;
  }

  readStatus(): Promise<object | undefined> {
    return readFile(join(this.root, 'status.json'), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
  }

  /** Leaves word of why a worker ended, unless another one has the directory. */
  async noteEnd(stopped: string): Promise<void> {
    if (existsSync(join(this.root, 'lock'))) return;
    await mkdir(this.root, { mode: 0o700 }).catch(() => {});
    await this.writeStatus({ stopped });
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

  /** For each usual id of a device that had to give it up, the one that it took. */
  async newIds(log: Log): Promise<Record<string, string>> {
    const path = join(this.root, 'new-ids.json');
    return (
      (await readRecord(path, z.record(z.string(), z.string()), log, 'its devices may register as new hosts')) ?? {}
    );
  }

  writeNewIds(ids: Record<string, string>): Promise<void> {
    // Two devices may do this at once.
    const written = this.idsWritten.then(() => writeRecord(join(this.root, 'new-ids.json'), ids));
    this.idsWritten = written.catch(() => {});
    return written;
  }

  serverFolder(address: string): ServerFolder {
    return new ServerFolder(this.root, address);
  }
}
