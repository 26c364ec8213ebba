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

/** The worst excess in a cell, of the classes that walk there and of the fills. UNREACHED if none does. */
interface Excess {
  classes: number;
  fills: number;
}

/** How far apart the starts lie: a block's for its classes, and the whole batch's for the windows that it shares. */
const spansOf = ({ blockBits, batchBits }: BatchShape): { block: number; batch: number } => ({
  block: 2 ** blockBits * (1 + LIST_OVERHANG),
  batch: 2 ** batchBits + 2 ** blockBits * LIST_OVERHANG,
});

/** How far above its base a value in the cell can lie. */
const reachOf = (cell: Cell, span: number, excess: number): number => (span * 2 ** cell.height + excess) * SAFETY;

/** Whether a level follows the cell's, and its values are at least 2^roundBits: from less, a round could pass 1. */
const hasNextRound = (cell: Cell, shape: BatchShape): boolean =>
  cell.level < shape.levels && cell.height > shape.roundBits - shape.startBits + 2 ** -20;

/** The length of the cell's window, or 0 if it lies too high to have one. */
function windowLength(cell: Cell, shape: BatchShape, excess: Excess): number {
  const { windowDepth, slope, startBits, roundBits } = shape;
  const depth = Math.max(windowDepth, Math.min(windowDepth + slope * (cell.level - 1), startBits - roundBits));
  if (cell.level === 0 || cell.height > -depth) return 0;
  // Classes do not check where they land, so the length must hold them all. A fill checks, but only modulo 2^32.
  const { batch } = spansOf(shape);
  const needed = reachOf(cell, batch, Math.max(excess.classes, 0)) + BASE_ERROR + 1;
  if (needed >= 2 ** 30 || reachOf(cell, batch, excess.fills) >= 2 ** 31) return 0;
  // The few entries more are where fills usually land when they begin near a window's end.
  return 3 * Math.ceil((needed + 8) / 3);
}

/** Decides when a window is filled, and gives what leaves its cell: no class, but the fills of a shallow window. */
function planWindow(cell: Cell, shape: BatchShape, excess: Excess): Excess {
  // The residues of one class of a jump lie under a quarter of a page apart, so none can straddle so long a window.
  const isLong = cell.length >= 2 ** (shape.roundBits / 2) / 4;
  const isShallow = isLong && hasNextRound(cell, shape) && cell.height > -shape.deepDepth;
  if (!isShallow) return { classes: UNREACHED, fills: UNREACHED };
  cell.stage = Math.max(1, shape.stages - Math.floor((-cell.height - shape.windowDepth) / shape.stageDepth));
  // Its own entries go on from here, and so do the fills that come before it is ready.
  const ownExcess = cell.length - (spansOf(shape).batch * 2 ** cell.height) / SAFETY;
  return { classes: UNREACHED, fills: Math.max(excess.fills, ownExcess) };
}

/** Decides who goes on from a cell that has no window, and gives what leaves it. The others escape. */
function planOnward(cell: Cell, shape: BatchShape, excess: Excess): Excess {
  // A walker holds a value's low 32 bits, which name it among any 2^32 adjacent values. The cell's word says which
  // 2^32, but is rounded: they begin up to 3 * 2^roundBits below the base. So with rounds of 26 halvings, a value may
  // lie up to 61 * 2^26 above the base.
  const restorable = 2 ** 32 - 3 * 2 ** shape.roundBits - BASE_ERROR;
  const goesOn = (span: number, worst: number): boolean =>
    worst !== UNREACHED && hasNextRound(cell, shape) && reachOf(cell, span, worst) < restorable;
  const { block, batch } = spansOf(shape);
  const [classes, fills] = [goesOn(block, excess.classes) && cell.height < 31, goesOn(batch, excess.fills)];
  cell.flags = (classes ? CLASSES_GO_ON : 0) | (fills ? FILLS_GO_ON : 0);
  if (cell.level === 0 && cell.flags) cell.limit = Math.floor((block * 2 ** cell.height) / SAFETY);
  return { classes: classes ? excess.classes : UNREACHED, fills: fills ? excess.fills : UNREACHED };
}

/** By count of odd steps. The lists' limits make the excess 0, and a count that has no list is not reached. */
function firstExcesses({ stripBits, blockBits }: BatchShape): Excess[] {
  // A class with no odd step may be a multiple of 3.
  const hasList = (odd: number): boolean => odd > 0 && 2 ** blockBits * 3 ** odd >= LEAST_LIST_SPAN * 2 ** stripBits;
  return Array.from({ length: stripBits + 1 }, (_, odd) => ({
    classes: hasList(odd) ? 0 : UNREACHED,
    fills: UNREACHED,
  }));
}

function nextLevel(excesses: readonly Excess[], roundBits: number): Excess[] {
  const after = (who: keyof Excess): number[] =>
    afterRound(
      excesses.map((excess) => excess[who]),
      roundBits,
    );
  const fills = after('fills');
  return after('classes').map((classes, odd) => ({ classes, fills: fills[odd] as number }));
}

/** Every cell that a walker can reach, by level. */
export function planCells(shape: BatchShape): Cell[] {
  const cells: Cell[] = [];
  let arriving = firstExcesses(shape);
  for (let level = 0; level <= shape.levels; level++) {
    const halvings = shape.stripBits + level * shape.roundBits;
    const leaving = arriving.map((excess, odd) => {
      if (excess.classes === UNREACHED && excess.fills === UNREACHED) return excess;
      const height = odd * Math.log2(3) - halvings;
      const cell: Cell = { level, halvings, odd, height, flags: 0, length: 0, stage: 0, limit: 0 };
      cells.push(cell);
      cell.length = windowLength(cell, shape, excess);
      return cell.length > 0 ? planWindow(cell, shape, excess) : planOnward(cell, shape, excess);
    });
    arriving = nextLevel(leaving, shape.roundBits);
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
