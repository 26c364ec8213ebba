// The direct path: each start is followed to 1 by itself, in 192 bits. It shares no arithmetic with the merged path.
#include "left.h"
#include "stretch.h"
#include "tally.h"

#define GAVE_UP 0xFFFFFFFFu
// A jump grows a value by at most 1.5^20 < 2^12, so one below 2^84 stays within three limbs.
#define NARROW_LIMBS 3
#define NARROW_TOP_BITS 20

// Takes h * 2^DIRECT_BITS + r to 3^c * h + d in the low `limbs` limbs, and returns what they could not hold.
static inline uint jump(uint *n, const int limbs, global const uint2 *restrict jumps, uint *steps) {
  uint2 entry = jumps[n[0] % (1u << DIRECT_BITS)];
  // 3^c has floor(c * log2(3)) + 1 bits, and 81 / 128 undoes that for every c up to 20.
  *steps += DIRECT_BITS + ((32 - clz(entry.x)) * 81 >> 7);
  uint carry = entry.y;
#pragma unroll
  for (int i = 0; i < LIMBS; i++) {
    if (i >= limbs) continue;
    uint h = n[i] >> DIRECT_BITS | (i + 1 < limbs ? n[i + 1] << (32 - DIRECT_BITS) : 0);
    ulong product = (ulong)h * entry.x + carry;
    n[i] = (uint)product;
    carry = (uint)(product >> 32);
  }
  return carry;
}

// A value that jumps is at least 2^TAIL_BITS > 2^DIRECT_BITS, so no jump passes through 1.
static inline uint count_steps(uint *n, global const uint2 *restrict jumps, global const ushort *restrict tail) {
  uint steps = 0;
  while (steps <= DEVICE_STEP_LIMIT) {
    if (n[2] >> NARROW_TOP_BITS | n[3] | n[4] | n[5]) {
      if (jump(n, LIMBS, jumps, &steps)) break;
    } else if (n[0] >> TAIL_BITS | n[1] | n[2]) {
      jump(n, NARROW_LIMBS, jumps, &steps);
    } else {
      return steps + tail[n[0]];
    }
  }
  return GAVE_UP;
}

// `each` groups share a stretch. A start that outgrows 192 bits or the step limit is left to the host.
GROUP_KERNEL void count_direct(global const Stretch *stretches, uint each, global const uint2 *restrict jumps,
                               global const ushort *restrict tail, global uint *left, global Tally *partials) {
  local Tally scratch[GROUP];
  uint index = (uint)get_group_id(0) / each;
  Stretch stretch = stretches[index];
  Tally tally = {0, 0};
  for (uint offset = (uint)get_group_id(0) % each * GROUP + THREAD; offset < stretch.count; offset += each * GROUP) {
    uint n[LIMBS];
    load_start(n, stretch, offset);
    uint steps = count_steps(n, jumps, tail);
    if (steps == GAVE_UP) {
      leave_to_host(left, index, offset);
    } else {
      Tally one = {steps, rank_of(steps, offset)};
      tally = add_tallies(tally, one);
    }
  }
  tally = reduce_group(tally, scratch);
  if (THREAD == 0) partials[get_group_id(0)] = tally;
}
