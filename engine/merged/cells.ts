// Decides what a walker does in each cell (j, c), and proves the bounds that the kernels rely on.
//
// A cell's scale is 3^c / 2^j. A value there lies above `first start * scale` by at most `span * scale + excess`,
// where the span is that of the starts, and the excess is what the added ones have grown to. One halving takes the
// excess e to e / 2, or to (3e + 1) / 2 after a 3n+1, so the worst case over all paths is a simple recurrence.

export const SLOTS = 1024;
export const CLASSES_GO_ON = 1;
export const FILLS_GO_ON = 2;
/** A window moves up by at most 15 entries when it is placed, and its fill writes at most 7 past either end. */
export const WINDOW_GAP = { before: 8, after: 24 };
/** How far a class may lie past its block, as a share of the block. Those further out go to the slow list. */
const LIST_OVERHANG = 1 / 32;
/** A list that spans fewer values is left to the slow list: its added ones would need long windows to land in. */
const LEAST_LIST_SPAN = 8;
/** A base is less than this below the true one. */
export const BASE_ERROR = 2;
/** Covers the rounding in these doubles many times over. */
const SAFETY = 1 + 2 ** -30;
const UNREACHED = Number.NEGATIVE_INFINITY;

/** All that a batch's layout depends on. */
export interface BatchShape {
  /** The halvings that classes are merged over. A strip holds 2^stripBits starts. */
  stripBits: number;
  blockBits: number;
  batchBits: number;
  /** No start is below 2^startBits. */
  startBits: number;
  roundBits: number;
  levels: number;
  /** Cells of level 1 have windows from this many bits below the start, and each later level from `slope` more. */
  windowDepth: number;
  slope: number;
  /** Windows this many bits below the start are filled by following each entry to 1. */
  deepDepth: number;
  /** The other windows are filled in up to `stages` launches, each for `stageDepth` bits but the deepest. */
  stages: number;
  stageDepth: number;
}

export interface Cell {
  level: number;
  halvings: number;
  odd: number;
  /** log2 of its scale. */
  height: number;
  flags: number;
  /** A multiple of 3, or 0 where it has no window. */
  length: number;
  /** When its window is filled: the deep ones at 0. A fill lands only in windows of earlier stages. */
  stage: number;
  /** At level 0, how far above its block's base a class may lie. */
  limit: number;
}

/** The excess of each cell one round later. */
function afterRound(excess: readonly number[], roundBits: number): number[] {
  const next = [...excess, ...new Array<number>(roundBits).fill(UNREACHED)];
  for (let step = 0; step < roundBits; step++) {
    for (let odd = next.length - 1; odd >= 0; odd--) {
      next[odd] = Math.max((next[odd] as number) / 2, (3 * (next[odd - 1] ?? UNREACHED) + 1) / 2);
    }
  }
  return next;
}

/** Every cell that a walker can reach, by level. */
export function planCells(shape: BatchShape): Cell[] {
  const { stripBits, roundBits, levels } = shape;
  const block = 2 ** shape.blockBits;
  const blockSpan = block * (1 + LIST_OVERHANG);
  const batchSpan = 2 ** shape.batchBits + block * LIST_OVERHANG;
  // A word lies up to 3 * 2^roundBits below its base, and restores what lies less than 2^32 above itself.
  const reach = 2 ** 32 - 3 * 2 ** roundBits - BASE_ERROR;
  // From a value below 2^roundBits, a round could pass through 1.
  const floor = roundBits - shape.startBits;
  // The residues of one class of a jump lie under a quarter of a page apart, so none can straddle so long a window.
  const leastShallow = 2 ** (roundBits / 2) / 4;

  const cells: Cell[] = [];
  // The lists' limits make the excess 0 at first. A class with no odd step may be a multiple of 3, and has no list.
  let ofClasses: number[] = Array.from({ length: stripBits + 1 }, (_, odd) =>
    odd > 0 && block * 3 ** odd >= LEAST_LIST_SPAN * 2 ** stripBits ? 0 : UNREACHED,
  );
  let ofFills: number[] = ofClasses.map(() => UNREACHED);
  for (let level = 0; level <= levels; level++) {
    if (level > 0) [ofClasses, ofFills] = [afterRound(ofClasses, roundBits), afterRound(ofFills, roundBits)];
    const halvings = stripBits + level * roundBits;
    const depth = Math.max(shape.windowDepth, Math.min(shape.windowDepth + shape.slope * (level - 1), -floor));
    for (let odd = 0; odd <= halvings; odd++) {
      const [classExcess = UNREACHED, fillExcess = UNREACHED] = [ofClasses[odd], ofFills[odd]];
      if (classExcess === UNREACHED && fillExcess === UNREACHED) continue;
      const height = odd * Math.log2(3) - halvings;
      const scale = 2 ** height * SAFETY;
      const [classReach, fillReach] = [
        blockSpan * scale + classExcess * SAFETY,
        batchSpan * scale + fillExcess * SAFETY,
      ];
      const cell: Cell = { level, halvings, odd, height, flags: 0, length: 0, stage: 0, limit: 0 };
      const needed = batchSpan * scale + Math.max(classExcess, 0) * SAFETY + BASE_ERROR + 1;
      const mayGoOn = level < levels && height > floor + 2 ** -20;

      // A fill checks where it lands, but only modulo 2^32. Classes check nothing: the length must hold them all.
      if (level > 0 && height <= -depth && fillReach < 2 ** 31 && needed < 2 ** 30) {
        // The few entries more are where fills usually land when they begin near a window's end.
        cell.length = 3 * Math.ceil((needed + 8) / 3);
        ofClasses[odd] = UNREACHED;
        ofFills[odd] = UNREACHED;
        if (mayGoOn && height > -shape.deepDepth && cell.length >= leastShallow) {
          cell.stage = Math.max(1, shape.stages - Math.floor((-height - shape.windowDepth) / shape.stageDepth));
          // Its own entries go on from here, and so do the fills that come before it is ready.
          ofFills[odd] = Math.max(fillExcess, cell.length - batchSpan * scale * SAFETY ** -2);
        }
      } else {
        if (mayGoOn && classExcess !== UNREACHED && classReach < reach && height < 31) cell.flags |= CLASSES_GO_ON;
        else ofClasses[odd] = UNREACHED;
        if (mayGoOn && fillExcess !== UNREACHED && fillReach < reach) cell.flags |= FILLS_GO_ON;
        else ofFills[odd] = UNREACHED;
        if (level === 0 && cell.flags) cell.limit = Math.floor(blockSpan * scale * SAFETY ** -2);
      }
      cells.push(cell);
    }
  }
  return cells;
}

function timesPower(code: number, factor: number, times: number): number {
  for (let i = 0; i < times; i++) code = Math.imul(code, factor);
  return code;
}

/**
 * Gives each cell a slot of its own in the table of words. Powers of 3 run through half of the slots, and their
 * negatives through the rest, so the factor for a level is -3^k. Adjacent levels then use different memory banks.
 */
export function assignSlots(cells: readonly Cell[]): { levelCode: number; slots: number[] } {
  const codes = cells.map((cell) => timesPower(2, 3, cell.odd));
  for (let k = 0; k < SLOTS / 2; k++) {
    const levelCode = timesPower(-1, 3, k);
    const slots = cells.map((cell, i) => (timesPower(codes[i] as number, levelCode, cell.level) >>> 2) % SLOTS);
    if (new Set(slots).size === cells.length) return { levelCode: levelCode >>> 0, slots };
  }
  throw new Error(`${cells.length} cells do not fit the table of words.`);
}
