// What a kind of tally must define. Its fields are listed once, in `reads`, and the compiler makes that list whole.
// Comparing, digesting and writing JSON follow from the list, so no field can stay out of the vote.
import { z } from 'zod';
import type { Range } from '../range.js';
import { StepLimitError } from '../reference.js';
import { FIGURES, type FigureNames, type Figures } from './figures.js';
import { NO_WITNESSES, type Witnesses } from './witnesses.js';

/** A value as JSON has it: each bigint is a decimal string. */
type InJson<V> = V extends bigint ? string : V extends readonly (infer Item)[] ? InJson<Item>[] : V;
export type TallyJson<T> = { [F in keyof T]: InJson<T[F]> };
/** The name of a field. Of a union of tallies, it is a field of any of them. */
export type FieldOf<T> = T extends unknown ? keyof T & string : never;

type Readers<T> = { [F in keyof T]-?: z.ZodType<T[F]> };
type Writers<T> = { [F in keyof T]-?: z.ZodType<InJson<T[F]>> };

/** What a host says of one segment. */
export interface Claim<T> {
  segment: number;
  range: Range;
  tally: T;
}

/** The first thing that is wrong with a result. */
export interface Fault<Field extends string> {
  segment: number;
  field: Field;
  message: string;
}

/** What the server and an export show of a start that a tally names. */
export interface ShownFacts {
  /** How each stands in a reply. The order is that of the columns of finds.csv. */
  writes: Record<string, z.ZodType<string | number>>;
  /** By the definition, which follows the start no further than the count does. */
  of(start: bigint): object;
}

export interface TallyDefinition<T> {
  /** How each field is read from a request or a file. The order is that of the digest, and so is a stored format. */
  reads: Readers<T>;
  /** How each field stands in a reply. */
  writes: Writers<T>;
  /** Which figure each field is. */
  names: FigureNames<FieldOf<T>>;
  facts: ShownFacts;
  /** The most finds that the rest of a tally of so many numbers allows. */
  mostFinds(tally: T, numbers: bigint): bigint;
  /** A range's tally by the definition, in BigInt: slow, and what everything faster must agree with. */
  reference(range: Range): T;
  /** The tally of two disjoint sets of starts, in either order. */
  add(a: T, b: T): T;
  /** Why a result cannot be true, if that shows without a replica. */
  screen(claims: readonly Claim<T>[]): Fault<FieldOf<T>> | undefined;
  /** The starts that a tally names. Once `screen` has passed it, its finds must be true ones. */
  witnessesIn(tally: T): Witnesses;
  /** Finds that the path of `find` passes through. A count of their range that lacks one is wrong. */
  findsOnPath(find: bigint): bigint[];
  /** Whether the tally of so many numbers is near what is expected of them. A kind with no expectation leaves it out. */
  isLikely?(tally: T, numbers: bigint): boolean;
  /** A task's tallies, by segment, as the database keeps them: bytes, in hexadecimal. */
  pack(tallies: ReadonlyMap<number, T>, unitStart: bigint): string;
  unpack(hex: string, unitStart: bigint): Map<number, T>;
}

export interface TallyKind<T> extends TallyDefinition<T> {
  fields: readonly FieldOf<T>[];
  hasFinds: boolean;
  input: z.ZodObject<Readers<T>>;
  output: z.ZodObject<Writers<T>>;
  /** None if the two agree. */
  differingFields(a: T, b: T): FieldOf<T>[];
  /** Every value on one line. Tallies have the same line only if they agree. */
  digestLine(tally: T): string;
  toJson(tally: T): TallyJson<T>;
  toFigures(tally: T): Figures;
  fromFigures(figures: Figures): T;
  /** The `facts` of a start, as JSON has them. */
  factsInJson(start: bigint): Record<string, string | number>;
  /** What one start shows, by the definition. */
  witnessesAt(start: bigint): Witnesses;
}

function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, i) => item === b[i]);
}

function inJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inJson);
  return typeof value === 'bigint' ? String(value) : value;
}

export function defineTally<T extends object>(definition: TallyDefinition<T>): TallyKind<T> {
  const fields = Object.keys(definition.reads) as (FieldOf<T> & keyof T)[];
  const { names, facts } = definition;
  const figureOf = (field: string): keyof Figures => {
    const figure = FIGURES.find((one) => names[one] === field);
    if (!figure) throw new Error(`The field ${field} is none of the figures, and so would not be stored.`);
    return figure;
  };
  const figures = fields.map((field) => [field, figureOf(field)] as const);
  return {
    ...definition,
    fields,
    hasFinds: names.finds !== undefined,
    input: z.object(definition.reads),
    output: z.object(definition.writes),
    differingFields: (a, b) => fields.filter((field) => !same(a[field], b[field])),
    digestLine: (tally) => fields.map((field) => String(tally[field])).join(' '),
    toJson: (tally) => Object.fromEntries(fields.map((field) => [field, inJson(tally[field])])) as TallyJson<T>,
    toFigures: (tally) =>
      ({
        counted: null,
        finds: null,
        ...Object.fromEntries(figures.map(([field, figure]) => [figure, tally[field]])),
      }) as Figures,
    fromFigures: (values) => Object.fromEntries(figures.map(([field, figure]) => [field, values[figure]])) as T,
    factsInJson(start) {
      const values = facts.of(start) as Record<string, unknown>;
      return Object.fromEntries(
        Object.keys(facts.writes).map((name) => [name, inJson(values[name]) as string | number]),
      );
    },
    witnessesAt(start) {
      try {
        return definition.witnessesIn(definition.reference({ start, count: 1n }));
      } catch (error) {
        if (error instanceof StepLimitError) return NO_WITNESSES;
        throw error;
      }
    },
  };
}
