// The merged path's arithmetic. A jump is JUMP_BITS halvings with their 3n+1 steps, and a round is two jumps.
#include "../group.h"
#include "../wide.h"

#define JUMP_SIZE (1u << JUMP_BITS)
#define ROUND_BITS (2 * JUMP_BITS)

// The entry for the residue r is carry << 23 | 3^c. The jump takes h * 2^JUMP_BITS + r to 3^c * h + d, where
// d = floor(3^c * (r / 2^JUMP_BITS + 2^-23)) + carry. The 2^-23 is what an entry adds when it is used unmasked.
#define CARRY_SHIFT 23
#define POWER_MASK ((1u << CARRY_SHIFT) - 1)
#define RESIDUE_SHIFT (32 - JUMP_BITS)

static inline void load_jumps(local uint4 *jumps, global const uint4 *table) {
  EACH(i, JUMP_SIZE / 4) jumps[i] = table[i];
}

// With `optional`, a thread that does not want the entry gets `unread`, and causes no bank conflict.
static inline uint read_if(const bool optional, bool wanted, local const uint *table, uint byte, uint unread) {
  if (!optional) return at_byte(table, byte);
#if NVIDIA
  local const char *at = (local const char *)table + byte;
  asm volatile("{ .reg .pred wanted; setp.ne.u32 wanted, %1, 0; @wanted ld.shared.u32 %0, [%2]; }"
               : "+r"(unread) : "r"((uint)wanted), "l"(at));
  return unread;
#else
  return wanted ? at_byte(table, byte) : unread;
#endif
}

// The low 32 bits after a jump from h * 2^JUMP_BITS + r, given h - 1 and 4 * r.
static inline uint jump_low(uint h_less_1, uint byte, uint entry) {
  uint power = entry & POWER_MASK, d_plus_power;
#if NVIDIA
  // Integers below 2^23 are also subnormal floats, and the float unit is idle. The factor is 1 + r / 2^JUMP_BITS + 2^-23,
  // and one rounding toward zero is the floor.
  asm("fma.rz.f32 %0, %1, %2, %3;"
      : "=r"(d_plus_power) : "r"(byte * (1u << (21 - JUMP_BITS)) + 0x3F800001u), "r"(power), "r"(entry >> CARRY_SHIFT));
#else
  d_plus_power = mul_hi(byte << (RESIDUE_SHIFT - 2) | 1u << (32 - CARRY_SHIFT), power) + (entry >> CARRY_SHIFT) + power;
#endif
  return h_less_1 * power + d_plus_power;
}

// A value on its way down, known by its low 32 bits and its cell (see cells.h).
typedef struct {
  uint low, word, code;
} Walker;

static inline bool goes_on(uint word) { return word & 1; }

// One round. With `only_if_on`, a walker that has stopped keeps its value and its word.
// The cell's word restores bits 32 and up, since the value lies less than 2^32 above word << ROUND_BITS. The value is
// then held as x << (32 - ROUND_BITS) modulo 2^64: after one jump the next residue tops the low half, and the high
// half is all of the rest that the second jump needs.
static inline void advance(Walker *walker, const bool only_if_on, local const uint *jumps, local const uint *words,
                           uint level_code) {
  bool on = !only_if_on || goes_on(walker->word);
  uint high = walker->word + ((walker->low - (walker->word << ROUND_BITS)) >> ROUND_BITS);
  uint byte = walker->low * 4 % (4 * JUMP_SIZE);
  uint first = read_if(only_if_on, on, jumps, byte, byte), power = first & POWER_MASK;
  uint carry = first >> (CARRY_SHIFT - RESIDUE_SHIFT);
  uint2 half_way = mad_wide(walker->low << (32 - ROUND_BITS), power, carry, high * power - 1);
  byte = half_way.x >> RESIDUE_SHIFT << 2;
  uint second = read_if(only_if_on, on, jumps, byte, half_way.x), low = jump_low(half_way.y, byte, second);
  walker->low = on ? low : walker->low;
  walker->code *= level_code * power * (second & POWER_MASK);
  walker->word = read_if(only_if_on, on, words, walker->code & (4 * SLOTS - 4), walker->word);
}
