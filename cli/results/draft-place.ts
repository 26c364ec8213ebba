// Where the files of a result folder are made: in `unfinished-XXXXXX/files`, within it. A lock file beside `files`
// marks that place as ours, and shows whether its writer still runs. So a later run can clear what a killed one left.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isLocked, takeLock } from '../../disk/lock.js';

const PREFIX = 'unfinished-';
const MARK = 'collatz-draft.lock';
/** One level down, no reader takes a draft for one of several result folders. */
const FILES = 'files';

/** The mark outlasts the files, in case this is killed too. Anything else that lies there stays. */
async function clear(place: string): Promise<void> {
  await rm(join(place, FILES), { recursive: true, force: true });
  await rm(join(place, MARK), { force: true });
  await rmdir(place).catch(() => {});
}

export async function clearOldDrafts(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const mark = join(folder, entry.name, MARK);
    if (!entry.isDirectory() || !entry.name.startsWith(PREFIX) || !existsSync(mark)) continue;
    // One that cannot be asked, as on a disk without locks, may be in use.
    if (!(await isLocked(mark).catch(() => true))) await clear(join(folder, entry.name));
  }
}

/** Gives `work` an empty folder, and removes what it leaves there. */
export async function inDraftPlace<T>(folder: string, work: (path: string) => Promise<T>): Promise<T> {
  await mkdir(folder, { recursive: true });
  await clearOldDrafts(folder);
  const place = await mkdtemp(join(folder, PREFIX));
  // An export needs no disk with locks. Without them, its draft only stays after a kill.
  const lock = await takeLock(join(place, MARK)).catch(() => undefined);
  try {
    await mkdir(join(place, FILES));
    return await work(join(place, FILES));
  } finally {
    lock?.release();
    await clear(place);
  }
}
