// After j halvings, c of which followed a 3n+1, a start n has become n * 3^c / 2^j plus a small error that is never
// negative. So the values of adjacent starts in the cell (j, c) lie in one short interval. engine/merged/cells.ts
// bounds each interval, and decides what a walker does there. A walker reads that from the cell's word:
//   odd      it goes on, and the word restores its upper bits
//   ESCAPE   it starts again in 192 bits
//   else     it stops, and its start's steps are windows[low 32 bits + word]
// Its code is 2 * 3^c * level_code^level, whose low bits are the byte offset of the word.
#include "../wide.h"
#include "jumps.h"

#define ESCAPE 0u

typedef struct {
  uint ratio[5];  // floor(2^128 * 3^c / 2^j)
  uint slot, steps, flags;
  uint first, length;  // its window among a strip's, if the length is not 0
  uint stage;          // when that window is filled
} Cell;

// The classes that have the same count of odd steps after the strip's halvings. A block has one list of each.
typedef struct {
  ulong power;
  uint limit;  // how far above the block's base a class may lie; the rest go to the slow list
  uint first, capacity;
  uint twice;  // whether its classes make two rounds between claims
} List;

#define SLOW_LIST (LISTS - 1)

// A class is (its value modulo 2^32, member << 8 | weight): `weight` starts of the block share their steps from here
// on, and `member` is the offset of the lowest.
#define WEIGHT_BITS 8
#define MOST_WEIGHT 255u

// The cell's base for the starts from n on: at most n * 3^c / 2^j, and less than BASE_ERROR below it. Modulo 2^128.
static inline uint4 base_of(uint4 n, global const Cell *cell) { return scaled(n, cell->ratio); }

// The base lies between 1 and 3 times 2^ROUND_BITS above word << ROUND_BITS.
static inline uint onward_word(uint4 base) { return ((uint)(upsample(base.y, base.x) >> ROUND_BITS) - 2) | 1; }
