// Writes a result folder, for `export` and `scan` alike. The files are made in a folder within it, and get their places
// only when all are whole, the manifest last.
import { createHash } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Failure } from '../../core/failure.js';
import { jsonText } from '../../core/json.js';
import { quoted } from '../../core/numbers.js';
import { printable } from '../../core/printable.js';
import { recordsCsv } from '../../core/records/formats.js';
import type { Assumption, RecordSearch } from '../../core/records/search.js';
import type { RecordTable } from '../../core/records/table.js';
import { type Kind, kindOf } from '../../core/tally/kinds.js';
import { MIB } from '../../engine/limits.js';
import { citedChecksum, citedCount, citedGrounds } from './citation.js';
import { CoveredSum } from './covered.js';
import { inDraftPlace } from './draft-place.js';
import { FINDS_FILE, FOLDER_FORMAT, MANIFEST_FILE, PLAIN_NAME, tableFileOf, UNITS_FILE } from './files.js';
import { openResultFolder, type ResultFolder, withEarlier } from './folder.js';
import { MOST_FINDS, MOST_MANIFEST_BYTES } from './limits.js';
import { findsCsv, type RowToWrite, unitsHeader, unitsLines } from './rows-csv.js';
import type { Stated } from './stated.js';

/** More would not fit a manifest. */
const MOST_GAPS = 200_000;

type Parts<T> = Iterable<T> | AsyncIterable<T>;

/** The next bytes of one of `filesOf`. */
export interface FilePiece {
  path: string;
  content: Uint8Array;
}

/** What only the writer knows. */
export interface Provenance {
  /** Where the count was to start. */
  start: bigint;
  assumes?: Assumption | null;
  doubtedFrom?: bigint | null;
  /** The citation's words before what it says of the count, and after. */
  citedAs: string;
  citedFrom: string;
}

export class FolderDraft {
  readonly #sum = new CoveredSum();
  readonly #sha256: Record<string, string> = {};
  readonly #tables: Stated['tables'] = {};
  readonly #earlier = new Map<string, ResultFolder>();
  /** Those of the rows. */
  readonly devices = new Set<string>();
  readonly versions = new Set<string>();

  private constructor(
    private readonly folder: string,
    /** With a manifest, it can be opened here as a result folder. */
    readonly path: string,
    private readonly kind: Kind,
  ) {}

  /** What `work` has not published is removed. */
  static during<T>(folder: string, kind: Kind, work: (draft: FolderDraft) => Promise<T>): Promise<T> {
    return inDraftPlace(folder, (path) => work(new FolderDraft(folder, path, kind)));
  }

  async #write(name: string, parts: Parts<string>): Promise<void> {
    const hash = createHash('sha256');
    async function* hashing(): AsyncGenerator<string> {
      for await (const part of parts) {
        hash.update(part);
        yield part;
      }
    }
    await writeFile(join(this.path, name), hashing(), { flush: true });
    this.#sha256[name] = hash.digest('hex');
  }

  #note(row: RowToWrite, finds: { start: bigint; unit: string }[]): void {
    const own = kindOf(this.kind).witnessesIn(row.tally).finds;
    this.#sum.add(row, own.length);
    for (const start of own) finds.push({ start, unit: row.unit });
    for (const device of row.devices) this.devices.add(device);
    for (const version of row.versions) this.versions.add(version);
    if (finds.length > MOST_FINDS) throw new Failure(`A result folder can have at most ${MOST_FINDS} finds.`);
    if (this.#sum.ranges.length > MOST_GAPS) throw new Failure(`A result folder can have at most ${MOST_GAPS} gaps.`);
  }

  /** The rows come lowest first, in pages. Only their finds are held. */
  async writeRows(pages: Parts<readonly RowToWrite[]>, ownColumns: readonly string[] = []): Promise<void> {
    const { kind } = this;
    const finds: { start: bigint; unit: string }[] = [];
    const note = (row: RowToWrite): void => this.#note(row, finds);
    async function* lines(): AsyncGenerator<string> {
      yield unitsHeader(kind, ownColumns);
      for await (const rows of pages) {
        rows.forEach(note);
        yield unitsLines(kind, rows);
      }
    }
    await this.#write(UNITS_FILE, lines());
    if (kindOf(kind).hasFinds) await this.#write(FINDS_FILE, [findsCsv(kind, finds)]);
  }

  /** Adds a copy, byte for byte, of a folder that this one goes on from. It fails unless the copy opens. */
  async include(pieces: Parts<FilePiece>): Promise<ResultFolder> {
    const name = `earlier-${this.#earlier.size + 1}`;
    for await (const { path, content } of pieces) {
      const steps = path.split('/');
      if (!steps.every((step) => PLAIN_NAME.test(step)))
        throw new Failure(`${quoted(path)} is no path in a result folder.`);
      const file = join(this.path, name, ...steps);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, content, { flag: 'a', flush: true });
    }
    const copy = await openResultFolder(join(this.path, name));
    this.#earlier.set(name, copy);
    return copy;
  }

  async writeTable({ kind, provedBelow, rows }: RecordTable, { start, assumes }: RecordSearch): Promise<void> {
    await this.#write(tableFileOf(kind), [recordsCsv(kind, rows, assumes)]);
    this.#tables[kind] = { from: start, provedBelow };
  }

  /** The fields that every manifest has, for the files so far. */
  describe({ start, assumes, doubtedFrom, citedAs, citedFrom }: Provenance) {
    const [covered, { checked }] = [this.#sum.total(start, doubtedFrom), this.#sum];
    const earlier = [...this.#earlier.values()].flatMap(withEarlier).map(({ stated }) => stated);
    const assumed = assumes && { how: 'assumed', source: assumes.source, start: 1n, end: start, numbers: start - 1n };
    const sentences = [
      ...[`${citedAs}: ${citedCount(this.kind, start, covered)}`, ...citedGrounds({ checked, assumes }, earlier)],
      ...[`${citedFrom}.`, citedChecksum(this.#sha256[UNITS_FILE])],
    ];
    return {
      covered,
      checked: assumed ? [assumed, ...checked] : checked,
      tables: { ...this.#tables },
      earlier: [...this.#earlier].map(([folder, { sha256, stated }]) => ({
        folder,
        sha256,
        citation: stated.citation,
      })),
      devices: [...this.devices].sort(),
      sha256: { ...this.#sha256 },
      citation: printable(sentences.join(' ')),
    };
  }

  /** `fields` are the writer's own, and those of `describe`. It may be written again, after more files. */
  async writeManifest<Fields extends object>(fields: Fields): Promise<{ format: number } & Fields> {
    const manifest = { format: FOLDER_FORMAT, ...fields };
    const text = `${jsonText(manifest, 2)}\n`;
    if (Buffer.byteLength(text) > MOST_MANIFEST_BYTES) {
      throw new Failure(`A result folder's manifest can have at most ${MOST_MANIFEST_BYTES / MIB} MiB.`);
    }
    await writeFile(join(this.path, MANIFEST_FILE), text, { flush: true });
    return manifest;
  }

  /** What `publish` will put in the folder. */
  get names(): string[] {
    return [...this.#earlier.keys(), ...Object.keys(this.#sha256), MANIFEST_FILE];
  }

  async publish(): Promise<void> {
    for (const name of this.names) await rename(join(this.path, name), join(this.folder, name));
  }
}
