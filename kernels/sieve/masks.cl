// A class has the value x in one strip, and x + 3^c in the next. With y = x / 3^c modulo 2^mask_bits, the next strip
// has y + 1. So for each cell of level 0 a row of bits, in the order of y, says which values last for mask_bits more
// halvings, and one load gives the answer for 64 strips.
//
// An entry holds the 128 bits from a multiple of 64 on. Entries overlap, so that any 64 adjacent bits lie in one.
#include "../group.h"
#include "cells.h"

static inline bool lasts(uint x, int score, uint halvings) {
  for (; halvings > 0 && score > 0 && score < CLIMB; halvings--) {
    score += x % 2 ? 2 : -3;
    x = (x % 2 ? 3 * x + 1 : x) / 2;
  }
  return score > 0;
}

// A thread makes 64 bits of the row, which stand in two entries.
GROUP_KERNEL void make_masks(global const Cell *cells, uint row, uint mask_bits, global ulong *masks) {
  uint entries = 1u << (mask_bits - 6), entry = get_global_id(0);
  if (entry >= entries) return;
  ulong bits = 0;
  for (uint i = 0; i < 64; i++) bits |= (ulong)lasts((64 * entry + i) * cells[row].step[0], cells[row].score, mask_bits) << i;
  masks += 2 * row * entries;
  masks[2 * entry] = bits;
  masks[2 * ((entry - 1) % entries) + 1] = bits;
}

static inline ulong lasting_strips(global const uint4 *restrict masks, uint row, uint mask_bits, uint y) {
  uint4 entry = masks[(row << mask_bits | (y & ((1u << mask_bits) - 1))) / 64];
  uint3 words = y & 32 ? entry.yzw : entry.xyz;
  return upsample((uint)(upsample(words.z, words.y) >> y % 32), (uint)(upsample(words.y, words.x) >> y % 32));
}
