// Answers that a device must reproduce before it is believed. They are compared with, and never given as, a result.
import { Failure } from '../../core/failure.js';
import { type AnyTally, type Kind, kindOf, type Tallies } from '../../core/tally/kinds.js';
import { sumOf } from '../../core/tally/pieces.js';
import { countRanges } from '../count.js';
import type { Engine, Method } from '../engine.js';
import { KNOWN_FULL } from './known-full.js';
import { COPY_DISTANCE, type KnownAnswers, type KnownPiece } from './known-piece.js';
import { KNOWN_SIEVED } from './known-sieved.js';

export const KNOWN: { [K in Kind]: KnownAnswers<Tallies[K]> } = { full: KNOWN_FULL, sieved: KNOWN_SIEVED };

/** Counts a range, and throws unless the tally is the known one. */
export async function checkPiece(
  engine: Engine,
  { start, count, tally: right, copies = 1 }: KnownPiece<AnyTally>,
  { kind, path }: Method,
  signal?: AbortSignal,
): Promise<void> {
  const ranges = Array.from({ length: copies }, (_, copy) => ({ start: start + BigInt(copy) * COPY_DISTANCE, count }));
  const pieces = await countRanges(engine, ranges, { kind, path, signal });
  const definition = kindOf(kind);
  const tally = sumOf(
    definition,
    pieces.map((piece) => piece.tally),
  ) as AnyTally;
  const [field] = definition.differingFields(tally, right);
  if (!field) return;
  const [got, wanted] = [tally, right].map((either) => String(either[field as keyof AnyTally]) || 'none');
  const name = kind === 'full' ? `${path} path` : `${path} path of the ${kind} count`;
  throw new Failure(`The ${name} gave ${field} ${got} for ${count} numbers from ${start}, where ${wanted} is right.`);
}

export async function checkKnown(engine: Engine, method: Method, signal?: AbortSignal): Promise<void> {
  for (const piece of KNOWN[method.kind].small) await checkPiece(engine, piece, method, signal);
}

/** Reaches every kernel that a task of this kind does. */
export async function selfTest(engine: Engine, kind: Kind, signal?: AbortSignal): Promise<void> {
  await engine.prepare({ kind, signal });
  for (const path of engine.paths[kind].toReversed()) {
    await checkKnown(engine, { kind, path }, signal);
    if (path !== 'direct') await checkPiece(engine, KNOWN[kind].likeATask, { kind, path }, signal);
  }
}
