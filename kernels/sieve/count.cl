// Follows the climbers that one group of find_climbers listed, and adds them to that group's tally of each strip.
#include "../left.h"
#include "../tally.h"
#include "follow.h"
#include "team.h"

// The steps; or NO_STEPS if the climber may be a find, or passes a limit. `size` is about the start over 2^32.
static inline uint ordinary_steps(uint4 start, float size, uint limbs, local const uint *jumps,
                                  global const ushort *restrict tail) {
  // The margins of 0.01 cover the rounding in these floats. A find's peak has at least `high_bits` bits.
  float log_start = rough_log2(size) + 32;
  int high_bits = min((int)(2 * log_start - PEAK_SHIFT - 0.01f) + 1, 190);
  uint steps;
  if (limbs == 2) steps = follow_quickly(start, log_start, high_bits, 2, jumps, tail);
  else if (limbs == 3) steps = follow_quickly(start, log_start, high_bits, 3, jumps, tail);
  else if (limbs == 4) steps = follow_quickly(start, log_start, high_bits, 4, jumps, tail);
  else steps = follow_quickly(start, log_start, high_bits, 5, jumps, tail);
  if (steps == NO_STEPS) steps = follow_carefully(start, high_bits, jumps, tail);
  // The strength is 8 odd - 3 steps. Since 2^halvings > start * 3^odd, odd < (steps - log2(start)) / log2(6).
  float most_strength = 0.09482246f * (float)steps - 3.09482245f * log_start;
  bool may_be_strong = most_strength + 0.01f >= fmax((float)LEAST_STRENGTH, log_start - STRENGTH_LAG);
  return may_be_strong || steps > DEVICE_STEP_LIMIT ? NO_STEPS : steps;
}

// `limbs` are enough for nearly all climbers of these strips. `capacity` times the step limit is below 2^32.
GROUP_KERNEL void count_climbers(global const uint4 *origin, uint strip_bits, ulong batch_offset, uint limbs,
                                 global uint2 *climbers, uint capacity, global const uint *counts,
                                 global const uint *follow_table, global const ushort *restrict tail, global uint *left,
                                 global Tally *partials, uint each) {
  local uint table[FOLLOW_SIZE];
  local uint *jumps = PINNED(table);
  // By strip. `record` is the most steps in the group's earlier batches, and `most` in this one.
  local uint totals[STRIPS], counted[STRIPS], record[STRIPS], most[STRIPS], lowest[STRIPS];
  uint count = counts[get_group_id(0)];
  climbers += get_group_id(0) * capacity;
  partials += get_group_id(0);
  EACH(i, FOLLOW_SIZE) jumps[i] = follow_table[i];
  EACH(strip, STRIPS) {
    totals[strip] = counted[strip] = most[strip] = 0;
    record[strip] = (uint)(partials[strip * each].rank >> OFFSET_BITS);
    lowest[strip] = UINT_MAX;
  }
  LOCAL_BARRIER;

  uint4 first = add_wide(*origin, batch_offset);
  float first_size = (float)first.x * 0x1p-32f + (float)first.y + (float)first.z * 0x1p32f + (float)first.w * 0x1p64f;
  float strip_size = (float)((ulong)1 << strip_bits) * 0x1p-32f;
  EACH(i, count) {
    uint offset = climbers[i].x, strip = climbers[i].y;
    float size = first_size + (float)strip * strip_size + (float)offset * 0x1p-32f;
    uint steps = ordinary_steps(add_wide(first, ((ulong)strip << strip_bits) + offset), size, limbs, jumps, tail);
    if (steps == NO_STEPS) {
      leave_to_host(left, strip, batch_offset + offset);
      continue;
    }
    atomic_add(totals + strip, steps);
    atomic_inc(counted + strip);
    if (steps > record[strip]) {
      atomic_max(most + strip, steps);
      climbers[i].y = steps * STRIPS + strip;
    }
  }
  LOCAL_BARRIER;
  // OpenCL 1.2 has no atomics of 64 bits, so a second pass finds the lowest start that has the most steps.
  EACH(i, count) {
    uint2 climber = climbers[i];
    if (climber.y >= STRIPS && climber.y / STRIPS == most[climber.y % STRIPS]) atomic_min(lowest + climber.y % STRIPS, climber.x);
  }
  LOCAL_BARRIER;
  EACH(strip, STRIPS) {
    Tally tally = {totals[strip], most[strip] ? rank_of(most[strip], batch_offset + lowest[strip]) : 0, counted[strip]};
    partials[strip * each] = add_tallies(partials[strip * each], tally);
  }
}
