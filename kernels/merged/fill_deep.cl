#include "follow.h"
#include "place.h"

// No 3n+1 leads to a multiple of 3, so only two in three entries of a window are ever read. This is the offset from the
// base of the index-th of them.
static inline uint used_entry(uint index, uint4 base) {
  uint rest = (base.x % 3 + base.y % 3 + base.z % 3 + base.w % 3) % 3;
  return index / 2 * 3 + (index % 2 ? (rest == 1 ? 1 : 2) : (rest == 0 ? 1 : 0));
}

// Fills the short windows, far below the start, by following each entry to 1. A deep window is (cell, the used entries
// of the deep windows before it), and `deep_groups` groups share a strip.
//
// As a batch's first launch, it also empties the lists of the `each` blocks, and places the cells for the later
// launches. A launch for that alone would cost the host as much as this one.
GROUP_KERNEL void fill_deep(ulong batch_offset, global const uint4 *strips, global const uint2 *deep, uint deep_count,
                            uint deep_entries, uint deep_groups, global const Cell *cells, uint cell_count,
                            uint strip_entries, global const uint4 *jump_table, global const ushort *restrict tail,
                            global ushort *windows, global uint4 *bases, global uint *all_words, global uint *all_ends,
                            global uint *all_counts, uint each) {
  local uint4 jumps[JUMP_SIZE / 4];
  load_jumps(jumps, jump_table);
  uint strip = (uint)get_group_id(0) / deep_groups, strip_first = strip * strip_entries;
  uint own = (uint)get_group_id(0) % deep_groups * GROUP + THREAD, threads = deep_groups * GROUP;
  uint4 start = add_wide(strips[strip], batch_offset);
  for (uint i = get_global_id(0); i < each * LISTS; i += get_global_size(0)) all_counts[i] = 0;
  for (uint i = own; i < cell_count; i += threads) {
    uint4 base = base_of(start, cells + i);
    bases[strip * cell_count + i] = base;
    place_cell(cells + i, base, strip_first, all_words + strip * SLOTS, all_ends + strip * SLOTS);
  }
  LOCAL_BARRIER;

  for (uint entry = own; entry < deep_entries; entry += threads) {
    uint at = 0;
    for (uint step = SLOTS / 2; step > 0; step /= 2) {
      if (at + step < deep_count && deep[at + step].y <= entry) at += step;
    }
    // Another group may not have placed this cell yet.
    global const Cell *cell = cells + deep[at].x;
    uint4 base = base_of(start, cell);
    uint offset = used_entry(entry - deep[at].y, base), first = window_word(cell, base, strip_first) + base.x;
    windows[first + offset] = follow(add_wide(base, offset), cell->steps, (local const uint *)jumps, tail);
  }
}
