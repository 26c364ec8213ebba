// What a result folder's manifest states, in one shape for every format and writer.
import { z } from 'zod';
import { InputError } from '../../core/failure.js';
import { bigInput } from '../../core/number-schemas.js';
import { quoted, START_LIMIT } from '../../core/numbers.js';
import { printable } from '../../core/printable.js';
import { assumptionInput } from '../../core/protocol/assumption.js';
import { MAX_VOTES } from '../../core/protocol/campaigns.js';
import { KIND_TERMS } from '../../core/protocol/kind-terms.js';
import { endOf } from '../../core/range.js';
import { RECORD_KINDS, type RecordKind } from '../../core/records/kinds.js';
import type { Assumption } from '../../core/records/search.js';
import { KINDS, type Kind } from '../../core/tally/kinds.js';
import type { TestedDevice } from '../../engine/failure-notes.js';
import { storedDevice } from '../../engine/records/checkpoint-file.js';
import { AUDIT_STATES, CHECK_NAMES, type CheckedRows, type Covered, checkedRows } from './covered.js';
import { FOLDER_FORMAT, PLAIN_NAME } from './files.js';
import { rangeOfShard, type ScanPlan, storedPlan } from './shards.js';

export interface CreditedName {
  name: string;
  /** Only a server gives these. */
  credit?: number;
  validNumbers?: bigint;
}

/** A table in the folder. It has the records from `from` to below `provedBelow`. */
export interface StatedTable {
  from: bigint;
  provedBelow: bigint;
}

export interface Stated {
  format: number;
  kind: Kind;
  /** What was to be counted: a campaign's range, or a shard's. */
  start: bigint;
  end: bigint | null;
  /** Only in a folder of `scan --out`. */
  scan?: ScanPlan;
  /** Its devices, for such a folder. */
  runs: TestedDevice[];
  assumes: Assumption | null;
  /** From here on, the server had ordered rows to be judged or counted again. */
  doubtedFrom: bigint | null;
  /** A find that its writer met, and that it or a folder within it lacks. */
  lackedFind?: bigint;
  covered: Omit<Covered, 'confirmedBelow'> & { confirmedBelow?: bigint };
  /** The weakest first. The assumed range is not among them. */
  checked: CheckedRows[];
  tables: Partial<Record<RecordKind, StatedTable>>;
  /** The folders that it includes, each with the checksum of its manifest. */
  earlier: { folder: string; sha256: string }[];
  contributors: CreditedName[];
  sha256: Record<string, string>;
  citation: string;
}

const checksum = z
  .string()
  .regex(/^[\da-f]{64}$/i)
  .toLowerCase();
const plainName = z.string().regex(PLAIN_NAME);
const bound = bigInput.refine((n) => n >= 1n && n <= START_LIMIT);

export const storedRun = z.object({
  device: storedDevice.omit({ uuid: true }).extend({ vendor: z.string(), card: z.string().optional() }),
  earlierFailures: z.array(z.string()),
});

/** As a campaign's reply and a manifest have it. */
export const statedAssumption = z
  .object({ ...assumptionInput.shape, below: bound })
  .refine(({ source, below, ...holders }) => Object.values(holders).every((holder) => holder < below));

const campaign = z
  .object({
    kind: z.enum(KINDS),
    start: bound,
    end: bound.nullable(),
    assumes: statedAssumption.nullable().default(null),
    doubtedFrom: bound.nullable().default(null),
  })
  .refine(({ kind, start, assumes }) => !assumes || (assumes.below === start && KIND_TERMS[kind].mayAssume), {
    path: ['assumes'],
  });

const checkedEntry = z.discriminatedUnion('how', [
  z.object({ how: z.literal('assumed') }),
  z.object({
    ...{ how: z.enum(CHECK_NAMES), voters: z.int().min(1).max(MAX_VOTES), audited: z.boolean() },
    ...{ start: bound, end: bound, numbers: bigInput },
  }),
]);

const firstFormat = z.object({
  format: z.int(),
  campaign,
  covered: z.object({
    wholeBelow: bigInput,
    confirmedBelow: bigInput.optional(),
    numbers: bigInput,
    ranges: z.array(z.object({ start: bigInput, count: bigInput })),
    units: z.int(),
    finds: z.int(),
    unitsByAudit: z.record(z.enum(AUDIT_STATES), z.int()),
    leastQuorum: z.int().nullable(),
  }),
  contributors: z
    .array(z.object({ name: z.string(), credit: z.number().optional(), validNumbers: bigInput.optional() }))
    .default([]),
  sha256: z.record(plainName, checksum),
  citation: z.string(),
});

const exported = firstFormat.extend({
  covered: firstFormat.shape.covered.extend({ confirmedBelow: bigInput }),
  lackedFind: bound.optional(),
  checked: z.array(checkedEntry).transform((entries) => entries.filter((entry) => entry.how !== 'assumed')),
  tables: z.partialRecord(z.enum(RECORD_KINDS), z.object({ from: bound, provedBelow: bound })),
  earlier: z
    .array(z.object({ folder: plainName, sha256: checksum }))
    .refine((all) => new Set(all.map(({ folder }) => folder)).size === all.length),
});

const scanned = exported.omit({ campaign: true }).extend({ scan: storedPlan, runs: z.array(storedRun) });

/** Format 1 tells only the weakest check, so that stands for every row. */
function checkedInFirstFormat({ ranges, numbers, units, unitsByAudit, leastQuorum }: Stated['covered']): CheckedRows[] {
  const [first, last] = [ranges[0], ranges.at(-1)];
  if (!first || !last || leastQuorum === null) return [];
  return [{ ...checkedRows(leastQuorum, unitsByAudit.passed === units, first.start), end: endOf(last), numbers }];
}

/** What follows from a plan, for a folder of `scan --out`. */
export function statedByPlan(
  scan: ScanPlan,
): Pick<Stated, 'kind' | 'start' | 'end' | 'scan' | 'assumes' | 'doubtedFrom'> {
  const range = rangeOfShard(scan);
  return { kind: scan.kind, start: range.start, end: endOf(range), scan, assumes: null, doubtedFrom: null };
}

function schemaFor(format: number, isScan: boolean): z.ZodType<Stated> {
  if (format > 1 && isScan) return scanned.transform((rest) => ({ ...rest, ...statedByPlan(rest.scan) }));
  if (format > 1) return exported.transform(({ campaign, ...rest }) => ({ ...rest, ...campaign, runs: [] }));
  return firstFormat.transform(({ campaign, ...rest }) => ({
    ...{ ...rest, ...campaign, checked: checkedInFirstFormat(rest.covered) },
    ...{ runs: [], tables: {}, earlier: [] },
  }));
}

/** Reads JSON that names its format, with the schema for that format. */
export function readVersioned<T>(
  file: string,
  text: string,
  schemaOf: (format: number, json: object) => z.ZodType<T>,
): T {
  const refusal = (why: string): InputError => new InputError(`${file} is not as collatz writes it: ${why}.`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw refusal('it is not JSON');
  }
  const format = z.object({ format: z.int().min(1) }).safeParse(json).data?.format;
  if (format === undefined) throw refusal('it names no format');
  if (format > FOLDER_FORMAT) {
    throw new InputError(
      `${file} has format ${format}, and this release reads only up to ${FOLDER_FORMAT}. Upgrade it.`,
    );
  }
  const { data, error } = schemaOf(format, json as object).safeParse(json);
  if (error) throw refusal(`${quoted(printable(error.issues[0]?.path.join('.') ?? ''))} is missing or malformed`);
  return data;
}

export const readStated = (file: string, text: string): Stated =>
  readVersioned(file, text, (format, json) => schemaFor(format, 'scan' in json));
