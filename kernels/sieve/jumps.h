// Jumps that keep the score, on a value's low bits. engine/sieve/jumps.ts makes their tables.
#include "../group.h"
#include "../wide.h"

#define JUMP_SIZE (1u << JUMP_BITS)

// A score is held twice in one word: as score << 16, and as (64 - score) << 8. An entry has in those two bytes how high
// and how low the score goes within its jump, with such offsets that their sum sets a byte's top bit just if the start
// climbs, or falls. No jump of up to 14 halvings can do both.
#define CLIMBS 0x800000u
#define FALLS 0x8000u
#define POINT 0xFF00u

static inline uint held(uint score) { return score * POINT + (64 << 8); }
static inline uint score_in(uint scores) { return scores >> 16; }
static inline uint events_of(uint scores, uint entry) { return (scores + entry) & (CLIMBS | FALLS); }

// An entry's low byte is 4c, where c is the count of odd steps. Its top byte is a carry.
static inline uint scores_after(uint scores, uint entry, uint halvings) {
  return scores + (entry & 0xFF) * (5 * POINT / 4) - 3 * halvings * POINT;
}

// The jump takes x to (3^c x + addend) >> halvings. The addend is the entry's top: the carry, over as many bits as
// there are halvings. The table allows for what those bits add. The result has that many fewer true bits than x.
static inline uint2 jump_long(uint2 x, uint entry, uint halvings, local const uint *powers) {
  uint power = at_byte(powers, entry & 0xFF);
  uint2 sum = mad_wide(x.x, power, entry >> (24 - halvings), x.y * power);
  return (uint2)((uint)(upsample(sum.y, sum.x) >> halvings), sum.y >> halvings);
}

static inline uint jump_short(uint x, uint entry, local const uint *powers) {
  return (x * at_byte(powers, entry & 0xFF) + (entry >> (24 - JUMP_BITS))) >> JUMP_BITS;
}

static inline uint entry_for(uint x, local const uint *jumps) { return at_byte(jumps, x * 4 % (4 * JUMP_SIZE)); }

// A verdict is above 0 for a start that has climbed, below 0 for one that has fallen, and else 0. This gives it after
// one more jump, when `later` more are still to come. Only the first event counts: what follows it is rubbish.
static inline int verdict_after(int verdict, uint events, const int later) {
#if NVIDIA
  // One instruction adds the byte of CLIMBS, and takes away that of FALLS. Their weight outweighs all later ones.
  uint weights = (1u << later) << 16 | (256 - (1u << later)) << 8;
  asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(verdict) : "r"(events), "r"(weights));
  return verdict;
#else
  return verdict ? verdict : (int)(events & CLIMBS) - (int)(events & FALLS);
#endif
}
// Outweighs any round, and so stands for a thread that has no start to walk.
#define NO_START (-0x10000)

// A round is four jumps, which leave 16 true bits of 64. Those are enough to look at a fifth jump, and for the value's
// cell to restore the rest. It returns the verdict, and the walker after the round if that is 0.
// Threads that keep in step make all the jumps, since branches would cost them more than they spare.
static inline int walk_round(int verdict, uint2 *x, uint *scores, local const uint *jumps, local const uint *powers) {
#pragma unroll
  for (int i = 0; i < ROUND_JUMPS; i++) {
    uint entry = entry_for(x->x, jumps);
    verdict = verdict_after(verdict, events_of(*scores, entry), ROUND_JUMPS - i);
    if (TEAM == 1 && verdict) return verdict;
    *scores = scores_after(*scores, entry, JUMP_BITS);
    if (i < ROUND_JUMPS - 1) *x = jump_long(*x, entry, JUMP_BITS, powers);
    else x->x = jump_short(x->x, entry, powers);
  }
  return verdict_after(verdict, events_of(*scores, entry_for(x->x, jumps)), 0);
}
