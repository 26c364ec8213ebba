// Places cells for one batch of a strip.
#include "cells.h"

// The word of a cell that has a window. `strip_first` is where the strip's windows begin.
static inline uint window_word(global const Cell *cell, uint4 base, uint strip_first) {
  // A window moves up by up to 15 entries, to make its word a multiple of 8 and not ESCAPE.
  uint word = (strip_first + cell->first - base.x + 7) & ~7u;
  return word == ESCAPE ? 8 : word;
}

// Writes a cell's word for fill_shallow, and the end of its window.
static inline void place_cell(global const Cell *cell, uint4 base, uint strip_first, global uint *words, global uint *ends) {
  uint word = window_word(cell, base, strip_first);
  words[cell->slot] = cell->length ? word : cell->flags & FILLS_GO_ON ? onward_word(base) : ESCAPE;
  ends[cell->slot] = cell->length ? word + base.x + cell->length : 0;
}
