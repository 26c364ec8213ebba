// Fills one stage's windows by walking their values into the deeper windows of earlier stages.
//
// A page is the JUMP_SIZE values that share their upper bits. Its first jump leaves only PAGE_CLASSES different values,
// and only those are walked: (3^c, d, lowest residue, highest residue). Most stop after one round, in lock step, and
// the rest are queued and walked together. One that escapes, or lands past the end of a window, is followed to 1.
#include "cells.h"
#include "follow.h"

// A thread's loads from the windows wait for memory together.
#define AT_ONCE 3

static inline Walker first_round(ulong page, uint4 class, uint code, local const uint *jumps, local const uint *words) {
  ulong half_way = page * class.x + class.y;
  uint byte = (uint)half_way % JUMP_SIZE * 4, entry = at_byte(jumps, byte);
  Walker walker;
  walker.low = jump_low((uint)(half_way >> JUMP_BITS) - 1, byte, entry);
  walker.code = code * class.x * (entry & POWER_MASK);
  walker.word = at_byte(words, walker.code & (4 * SLOTS - 4));
  return walker;
}

// Whether the walker has stopped inside a window. A cell without one has the end 0.
static inline bool has_landed(Walker walker, global const uint *restrict ends) {
  return !goes_on(walker.word) & (walker.low + walker.word < ends[walker.code / 4 % SLOTS]);
}

// A group takes one chunk in one strip: (cell, first page, end page), counted from the page of the window's base.
GROUP_KERNEL void fill_shallow(global const uint4 *chunks, uint first_chunk, uint stage, uint strip_count,
                               global const Cell *cells, uint cell_count, uint level_code, global const uint4 *bases,
                               global const uint *all_words, global const uint *restrict all_ends,
                               global const uint4 *jump_table, global const uint4 *restrict page_classes,
                               global const uint4 *restrict page_map, global const ushort *restrict tail,
                               global ushort *windows) {
  local uint4 jump_memory[JUMP_SIZE / 4];
  local uint words[SLOTS], queued;
  local ushort steps[PAGE_CLASSES], queue[PAGE_CLASSES];
  local const uint *jumps = (local const uint *)jump_memory;
  uint strip = (uint)get_group_id(0) % strip_count;
  uint4 chunk = chunks[first_chunk + (uint)get_group_id(0) / strip_count];
  global const uint *ends = all_ends + strip * SLOTS;
  global const Cell *cell = cells + chunk.x;
  uint4 base = bases[strip * cell_count + chunk.x];
  uint code = (4 * cell->slot + 2) * level_code, word = all_words[strip * SLOTS + cell->slot];
  load_jumps(jump_memory, jump_table);
  // A walker goes on through the windows that are not yet filled.
  EACH(i, cell_count) {
    uint slot = cells[i].slot;
    words[slot] = cells[i].stage < stage ? all_words[strip * SLOTS + slot] : onward_word(bases[strip * cell_count + i]);
  }
  if (THREAD == 0) queued = 0;

  for (uint index = chunk.y; index < chunk.z; index++) {
    // Only the low 32 + JUMP_BITS bits of the page's number matter.
    ulong page = (upsample(base.y, base.x) >> JUMP_BITS) + index;
    // The window's residues. Its first BASE_ERROR entries may lie below every real value, where no bound holds.
    int first = (int)(base.x % JUMP_SIZE) - (int)(index * JUMP_SIZE), end = first + (int)cell->length;
    LOCAL_BARRIER;
    for (uint from = THREAD; from < PAGE_CLASSES; from += AT_ONCE * GROUP) {
      ushort found[AT_ONCE];
#pragma unroll
      for (int k = 0; k < AT_ONCE; k++) {
        uint i = from + k * GROUP;
        uint4 class = page_classes[min(i, PAGE_CLASSES - 1u)];
        Walker walker = first_round(page, class, code, jumps, words);
        bool wanted = i < PAGE_CLASSES && (int)class.w >= first && (int)class.z < end;
        bool lands = has_landed(walker, ends) & wanted & (int)class.w >= first + BASE_ERROR;
        found[k] = lands ? windows[walker.low + walker.word] : NO_STEPS;
        if (wanted && !lands) queue[atomic_inc(&queued)] = i;
      }
#pragma unroll
      for (int k = 0; k < AT_ONCE; k++) {
        if (from + k * GROUP < PAGE_CLASSES) steps[from + k * GROUP] = found[k];
      }
    }
    LOCAL_BARRIER;
    EACH(i, queued) {
      uint4 class = page_classes[queue[i]];
      Walker walker = first_round(page, class, code, jumps, words);
      bool bounded = (int)class.w >= first + BASE_ERROR;
      while (bounded && goes_on(walker.word)) advance(&walker, false, jumps, words, level_code);
      steps[queue[i]] = bounded && has_landed(walker, ends)
                            ? windows[walker.low + walker.word]
                            : follow(add_wide(base, class.w - first), cell->steps, jumps, tail);
    }
    LOCAL_BARRIER;
    if (THREAD == 0) queued = 0;
    // Eight entries at a time: a window's word is a multiple of 8, and the gaps take what sticks out.
    EACH(i, JUMP_SIZE / 8) {
      if ((int)(8 * i + 8) <= first || (int)(8 * i) >= end) continue;
      uint4 map = page_map[i];
#define TWO_ENTRIES(pair) (steps[(pair) & 0xFFFF] | (uint)steps[(pair) >> 16] << 16)
      uint4 entries = (uint4)(TWO_ENTRIES(map.x), TWO_ENTRIES(map.y), TWO_ENTRIES(map.z), TWO_ENTRIES(map.w));
      ((global uint4 *)windows)[((uint)page * JUMP_SIZE + word + 8 * i) / 8] = entries;
    }
  }
}
