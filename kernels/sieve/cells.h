// After j halvings, c of which followed a 3n+1, a start n has become n * 3^c / 2^j plus an excess. While the start is
// undecided that is under 2^15: see engine/sieve/cells.ts. So the cell (j, c) gives the value to within 2^16, and its
// low 16 bits give the rest. A walker carries only those, however large its start is.
//
// A level is one j: the strip's halvings, and a round more for each level before it. The score then tells c.
#include "../wide.h"

typedef struct {
  uint ratio[5];  // floor(2^128 * 3^c / 2^j)
  uint step[2];   // what the value grows by from one strip to the next, rounded down, modulo 2^64
  uint slope;     // floor(2^SLOPE_BITS * 3^c / 2^j)
  uint score;     // 5c - 3j
  uint inverse;   // of 3^c, modulo 2^32
} Cell;

// The scores of one level lie 5 apart.
static inline uint cell_index(uint level, uint score) { return level * LEVEL_CELLS + (score * 52 >> 8); }

// A cell, placed for a batch: its base for the batch's first start, and its step.
static inline uint4 place_cell(global const Cell *cell, uint4 start) {
  return (uint4)(scaled(start, cell->ratio).xy, cell->step[0], cell->step[1]);
}

static inline uint2 in_strip(uint2 x, uint2 step, uint strip) {
  return mad_wide(strip, step.x, x.x, strip * step.y + x.y);
}

// The low 64 bits of a value, from `base`, the cell's base in its strip, the start's offset in the batch, and `low`.
static inline uint2 restore(uint2 base, uint slope, uint offset, uint low) {
  ulong below = upsample(base.y, base.x) + ((ulong)offset * slope >> SLOPE_BITS);
  return as_uint2(below + ((low - (uint)below) & 0xFFFF));
}
