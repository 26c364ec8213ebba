// Follows a value to 1 in 192 bits, for all that the cells do not cover.
#include "jumps.h"

#define NO_STEPS 0xFFFFu

// One jump in the low `limbs` limbs. It returns what they could not hold.
static inline uint jump_wide(uint *n, const int limbs, local const uint *jumps, uint *steps) {
  uint byte = n[0] % JUMP_SIZE * 4, entry = at_byte(jumps, byte), power = entry & POWER_MASK;
  uint carry = jump_low(-1, byte, entry);
  *steps += JUMP_BITS + odd_steps(power);
#pragma unroll
  for (int i = 0; i < 6; i++) {
    if (i >= limbs) continue;
    uint2 product = mad_wide((uint)(upsample(i + 1 < limbs ? n[i + 1] : 0, n[i]) >> JUMP_BITS), power, carry, 0);
    n[i] = product.x;
    carry = product.y;
  }
  return carry;
}

// `steps` plus the steps of `start`; or NO_STEPS if it outgrows 192 bits or the step limit.
static inline uint follow(uint4 start, uint steps, local const uint *jumps, global const ushort *restrict tail) {
  uint n[6] = {start.x, start.y, start.z, start.w, 0, 0};
  while (steps <= DEVICE_STEP_LIMIT) {
    if (n[2] >> 24 | n[3] | n[4] | n[5]) {
      if (jump_wide(n, 6, jumps, &steps)) break;
    } else if (n[0] >> TAIL_BITS | n[1] | n[2]) {
      // Below 2^88, a growth of 1.5^13 < 2^8 stays within 96 bits. At 2^TAIL_BITS or above, no jump passes through 1.
      jump_wide(n, 3, jumps, &steps);
    } else {
      return steps + tail[n[0]];
    }
  }
  return NO_STEPS;
}
