// The folder of `scan --out`: who may write it, what it holds from earlier runs, and how it is finished.
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, InputError } from '../../core/failure.js';
import { jsonText } from '../../core/json.js';
import { VERSION } from '../../core/version.js';
import { type FileLock, takeLock } from '../../disk/lock.js';
import { DRAFT_SUFFIX } from '../../disk/replace-file.js';
import { FailureNotes } from '../../engine/failure-notes.js';
import { FolderDraft } from '../results/draft.js';
import { clearOldDrafts } from '../results/draft-place.js';
import { FINDS_FILE, LOCK_FILE, MANIFEST_FILE, UNFINISHED_FILE, UNITS_FILE } from '../results/files.js';
import { openResultFolder, type ResultFolder } from '../results/folder.js';
import { deviceInRows, type RowToWrite } from '../results/rows-csv.js';
import { type ScanPlan, scanCommand, shardText } from '../results/shards.js';
import { COUNTED_ONCE, readUnfinished, runsOf, writeUnfinished } from '../results/unfinished.js';
import { ScanWork } from './work.js';

export class ScanFolder {
  #lock: FileLock | undefined;

  constructor(
    readonly path: string,
    private readonly plan: ScanPlan,
    private readonly dataDirectory: string,
  ) {}

  #has(name: string): boolean {
    return existsSync(join(this.path, name));
  }

  #requirePlan(stored: ScanPlan | undefined): void {
    const { path, plan } = this;
    if (!stored) throw new InputError(`${path} holds an export, or another program's results. Choose another --out.`);
    const differences = Object.entries({
      kind: stored.kind !== plan.kind,
      range: stored.start !== plan.start || stored.count !== plan.count,
      shard: jsonText(stored.shard) !== jsonText(plan.shard),
    }).flatMap(([what, differs]) => (differs ? what : []));
    if (differences.length === 0) return;
    throw new InputError(
      `${path} holds a count of another ${differences.join(' and ')}. Choose another --out, or go on with that one: ` +
        scanCommand(stored, path),
    );
  }

  /** What the folder holds. It throws unless that is nothing, or a count of this plan. */
  async #read(): Promise<{ finished?: ResultFolder; work?: ScanWork }> {
    if (this.#has(MANIFEST_FILE)) {
      const finished = await openResultFolder(this.path);
      this.#requirePlan(finished.stated.scan);
      return { finished };
    }
    if (!this.#has(UNFINISHED_FILE)) {
      if (this.#has(UNITS_FILE) || this.#has(FINDS_FILE)) this.#requirePlan(undefined);
      return {};
    }
    const unfinished = await readUnfinished(this.path);
    this.#requirePlan(unfinished.scan);
    return { work: new ScanWork(unfinished) };
  }

  #hasFailedCard({ stated }: ResultFolder): boolean {
    const notes = new FailureNotes(this.dataDirectory);
    return stated.runs.some((run) => notes.since(run, 'card'));
  }

  /** Takes the folder for this process, and gives the work so far. It gives nothing if the folder is finished. */
  async take(): Promise<ScanWork | undefined> {
    // A folder that is refused, or is finished, is not written to at all.
    const seen = (await this.#read()).finished;
    if (seen && !this.#hasFailedCard(seen) && !this.#has(UNFINISHED_FILE)) return undefined;
    await mkdir(this.path, { recursive: true });
    this.#lock = await takeLock(join(this.path, LOCK_FILE));
    if (!this.#lock)
      throw new Failure(`Another process is writing ${this.path}. Wait for it, or choose another --out.`);
    await clearOldDrafts(this.path);
    const { finished, work: stored } = await this.#read();
    if (finished && !this.#hasFailedCard(finished)) return void (await this.discard());
    if (stored) return stored;
    const work = new ScanWork({
      scan: this.plan,
      pieces: [],
      knownFinds: finished?.finds.map(({ start }) => start) ?? [],
    });
    await this.save(work);
    if (finished) await this.#setAside(finished);
    return work;
  }

  async #setAside({ stated }: ResultFolder): Promise<void> {
    const aside = join(this.path, `doubted-${Date.now()}`);
    await mkdir(aside);
    for (const name of [MANIFEST_FILE, ...Object.keys(stated.sha256)])
      await rename(join(this.path, name), join(aside, name));
    console.error(`A device that counted in ${this.path} has failed a check since. Its files have moved to ${aside}.`);
  }

  async #writing(write: () => Promise<void>): Promise<void> {
    if (!this.#lock?.intact)
      throw new Failure(`${join(this.path, LOCK_FILE)} was removed, so this run writes no more.`);
    try {
      await write();
    } catch (cause) {
      if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
      const advice = 'Once that is mended, the same command goes on from what was saved.';
      throw new Failure(`Cannot write in ${this.path}: ${cause.message}. ${advice}`, { cause });
    }
  }

  save(work: ScanWork): Promise<void> {
    return this.#writing(() => writeUnfinished(this.path, work));
  }

  /** Removes the saved work, and what a run that was killed as it saved has left. */
  async discard(): Promise<void> {
    for (const suffix of [DRAFT_SUFFIX, '']) await rm(join(this.path, UNFINISHED_FILE + suffix), { force: true });
  }

  /** Writes the result files, for work of which nothing is left. `credit` names who counted. */
  finish(work: ScanWork, credit: string | undefined): Promise<void> {
    const { plan } = this;
    const rows = work.pieces.map(
      ({ runs, ...piece }, index): RowToWrite => ({
        ...{ ...piece, unit: String(index + 1), ...COUNTED_ONCE },
        devices: runs.map(({ device }) => deviceInRows(device)),
        versions: runs.map(({ version }) => version),
      }),
    );
    const scannedAt = new Date().toISOString();
    const what = plan.shard.of > 1 ? `shard ${shardText(plan.shard)} of a scan` : 'a scan';
    return this.#writing(async () => {
      await FolderDraft.during(this.path, plan.kind, async (draft) => {
        await draft.writeRows([rows]);
        await draft.writeManifest({
          ...{ scannedAt, scan: plan, versions: { scan: [...draft.versions].sort() } },
          ...{ runs: runsOf(work.pieces), contributors: credit ? [{ name: credit }] : [] },
          ...draft.describe({
            start: work.range.start,
            citedAs: `${credit || 'Anonymous'}, ${what}`,
            citedFrom: `collatz-grid ${VERSION}, finished ${scannedAt.slice(0, 10)}`,
          }),
        });
        await draft.publish();
      });
      await this.discard();
    });
  }

  release(): void {
    this.#lock?.release();
  }
}
