// Finds a batch's climbers. A team turns seeds into classes, walks each class's starts for one round, and walks the
// quarter that last for further rounds. Between these steps lie two small stacks in local memory. Each step runs when
// it can keep the whole team busy, and before the stack that it takes from could overflow.
#include "../left.h"
#include "jumps.h"
#include "masks.cl"
#include "team.h"

#define CELLS (LEVELS * LEVEL_CELLS + SPARE_CELLS)
// Classes are made when fewer than this are left. The team takes about a fourteenth of its size in each round.
#define FEW_CLASSES ((TEAM + 3) / 4)
#define MOST_CLASSES (FEW_CLASSES - 1 + TEAM)
#define MOST_WALKERS (2 * TEAM - 1)

// A walker is two words: its start's offset in the batch, and low << 16 | level << 12 | score << 6 | strip.
// One that has climbed gets the score CLIMBED, and so climbs again at its next jump, whatever its value.
static inline uint2 pack_walker(uint offset, uint low, uint level, uint score, uint strip) {
  return (uint2)(offset, low << 16 | level << 12 | score << 6 | strip);
}

// The starts with one offset in the batch, in the strips where they are still to be walked.
typedef struct {
  ulong strips;
  uint2 value, step;  // after the strip's halvings: in strip 0, and what each later strip adds
  uint offset, scores;
} Class;

typedef struct {
  local const uint *jumps, *powers, *slopes, *inverses;
  local const uint4 *cells;
  local const ulong *ninths;
  // The team's stacks. A class is a uint4 and a uint2.
  local uint4 *class_values;
  local uint2 *class_tags, *walkers;
  uint class_count, walker_count;
  Roll made, idle, lasting, further;
} Sieve;

// What all of a launch's classes share.
typedef struct {
  global const ulong2 *restrict seeds;
  global const uint *restrict odd_jumps;
  global const uint4 *restrict masks;
  ulong first_upper;  // the batch's first start, over 2^SEED_BITS
  uint strip_bits, mask_bits;
} Batch;

// Carries the index-th of the batch's seeds on to the strip's halvings, and stacks its class if any of its starts last.
// A seed is (value << SEED_BITS | residue, 3^c << 8 | score).
static inline void make_class(Sieve *sieve, Batch batch, uint index, bool in_batch) {
  uint upper = index / SEED_COUNT;
  ulong2 seed = batch.seeds[index % SEED_COUNT];
  uint offset = upper << SEED_BITS | (uint)seed.x % (1u << SEED_BITS);
  uint2 x = as_uint2((seed.x >> SEED_BITS) + (seed.y >> 8) * (batch.first_upper + upper));

  // The halvings that do not fill a jump come first, from a table of their own.
  uint halvings = (batch.strip_bits - SEED_BITS) % JUMP_BITS, scores = held((uint)seed.y & 0xFF);
  uint entry = batch.odd_jumps[x.x & ((1u << halvings) - 1)], events = events_of(scores, entry);
  x = jump_long(x, entry, halvings, sieve->powers);
  scores = scores_after(scores, entry, halvings);
  if (batch.strip_bits >= SEED_BITS + JUMP_BITS && !events) {
    entry = entry_for(x.x, sieve->jumps);
    events = events_of(scores, entry);
    x.x = jump_short(x.x, entry, sieve->powers);
    scores = scores_after(scores, entry, JUMP_BITS);
  }

  ulong strips = 0;
  uint score = events ? CLIMBED : score_in(scores), cell = events ? 0 : cell_index(0, score);
  if (in_batch && !(events & FALLS)) {
    x = restore(sieve->cells[cell].xy, sieve->slopes[cell], offset, x.x);
    strips = sieve->ninths[offset % 9];
    if (!events) strips &= lasting_strips(batch.masks, cell, batch.mask_bits, x.x * sieve->inverses[cell]);
  }
  team_barrier();
  uint place = sieve->class_count + enlist(&sieve->made, strips != 0);
  if (strips != 0) {
    sieve->class_values[place] = (uint4)(as_uint2(strips), x);
    sieve->class_tags[place] = (uint2)(offset, held(score) | cell);
  }
  sieve->class_count += muster(&sieve->made);
}

// Each member that has walked all of its class takes another, if one is left. It returns whether any has a class then.
static inline bool take_classes(Sieve *sieve, Class *own) {
  bool is_idle = own->strips == 0;
  int place = sieve->class_count - 1 - enlist(&sieve->idle, is_idle);
  if (is_idle && place >= 0) {
    uint4 value = sieve->class_values[place];
    uint2 tag = sieve->class_tags[place];
    Class next = {as_ulong(value.xy), value.zw, sieve->cells[tag.y & 0xFF].zw, tag.x, tag.y & ~0xFFu};
    *own = next;
  }
  uint idle = muster(&sieve->idle);
  bool any = idle < TEAM || sieve->class_count > 0;
  sieve->class_count = max((int)(sieve->class_count - idle), 0);
  return any;
}

// Walks one start of each member's class. Climbers are stacked too, so that only the later rounds need to list them.
static inline void walk_first_round(Sieve *sieve, Class *own) {
  uint strip = 63 - clz(own->strips), scores = own->scores, events = FALLS;
  uint2 x = in_strip(own->value, own->step, strip);
  if (own->strips != 0) {
    own->strips ^= (ulong)1 << strip;
    events = walk_round(&x, &scores, sieve->jumps, sieve->powers);
  }
  uint place = sieve->walker_count + enlist(&sieve->lasting, events != FALLS);
  if (events != FALLS) sieve->walkers[place] = pack_walker(own->offset, x.x, 1, events ? CLIMBED : score_in(scores), strip);
  sieve->walker_count += muster(&sieve->lasting);
}

// Where a group lists its climbers, as (offset in the batch, strip), and the starts that last past the last level.
typedef struct {
  global uint2 *climbers;
  local uint *count;
  uint capacity;
  global uint *left;
  ulong batch_offset;
} Found;

// Walks a round with each of the walkers at the top of the stack.
static inline void walk_later_round(Sieve *sieve, Found found) {
  uint taken = min(sieve->walker_count, (uint)TEAM), events = FALLS;
  sieve->walker_count -= taken;
  uint2 walker = MEMBER < taken ? sieve->walkers[sieve->walker_count + MEMBER] : (uint2)(0, 0);
  team_barrier();
  uint offset = walker.x, strip = walker.y % 64, score = walker.y / 64 % 64, level = walker.y / 4096 % 16;
  uint cell = cell_index(level, score), scores = held(score);
  uint2 x = in_strip(sieve->cells[cell].xy, sieve->cells[cell].zw, strip);
  x = restore(x, sieve->slopes[cell], offset, walker.y >> 16);
  if (MEMBER < taken) events = walk_round(&x, &scores, sieve->jumps, sieve->powers);

  if (events == CLIMBS) {
    uint place = atomic_inc(found.count);
    if (place < found.capacity) found.climbers[place] = (uint2)(offset, strip);
  }
  bool goes_on = !events && level + 1 < LEVELS;
  if (!events && !goes_on) leave_to_host(found.left, strip, found.batch_offset + offset);
  uint place = sieve->walker_count + enlist(&sieve->further, goes_on);
  if (goes_on) sieve->walkers[place] = pack_walker(offset, x.x, level + 1, score_in(scores), strip);
  sieve->walker_count += muster(&sieve->further);
}

// The batch's offsets count from `batch_offset`, a multiple of 2^SEED_BITS. Its seeds are numbered on through the
// offsets, and it takes those from `first_seed` up to `end_seed`. `origin` is the first start of strip 0.
// ninths[r] has a bit for each strip in which the rule of nine leaves the offsets of r modulo 9.
GROUP_KERNEL void find_climbers(global const uint4 *origin, global const ulong *ninths, uint strip_bits,
                                ulong batch_offset, uint first_seed, uint end_seed, global const ulong2 *restrict seeds,
                                global const uint *jump_table, global const uint *restrict odd_jumps,
                                global const Cell *cells, global const uint4 *restrict masks, uint mask_bits,
                                global uint2 *climbers, uint capacity, global uint *counts, global uint *left) {
  local uint jumps[JUMP_SIZE], powers[JUMP_BITS + 1], slopes[CELLS], inverses[LEVEL_CELLS], rolls[4], count;
  local uint4 placed[CELLS], class_values[TEAMS * MOST_CLASSES];
  local uint2 class_tags[TEAMS * MOST_CLASSES], walkers[TEAMS * MOST_WALKERS];
  local ulong batch_ninths[9];
  uint4 start = add_wide(*origin, batch_offset);
  EACH(i, JUMP_SIZE) jumps[i] = jump_table[i];
  EACH(i, CELLS) {
    placed[i] = place_cell(cells + i, start);
    slopes[i] = cells[i].slope;
  }
  EACH(i, LEVEL_CELLS) inverses[i] = cells[i].inverse;
  EACH(i, 9) batch_ninths[i] = ninths[(batch_offset + i) % 9];
  if (THREAD == 0) {
    count = rolls[0] = rolls[1] = rolls[2] = rolls[3] = 0;
    for (uint c = 0, power = 1; c <= JUMP_BITS; c++, power *= 3) powers[c] = power;
  }
  LOCAL_BARRIER;

  uint team = team_index();
  Sieve sieve = {jumps, powers, slopes, inverses, placed, batch_ninths,
                 class_values + team * MOST_CLASSES, class_tags + team * MOST_CLASSES, walkers + team * MOST_WALKERS, 0, 0,
                 {rolls, 0}, {rolls + 1, 0}, {rolls + 2, 0}, {rolls + 3, 0}};
  Batch batch = {seeds, odd_jumps, masks, upsample(start.y, start.x) >> SEED_BITS, strip_bits, mask_bits};
  Found found = {climbers + get_group_id(0) * capacity, &count, capacity, left, batch_offset};
  Class own = {0};
  uint next = first_seed + (uint)get_group_id(0) * GROUP + team * TEAM;
  for (bool busy = true; busy;) {
    for (; sieve.class_count < FEW_CLASSES && next < end_seed; next += (uint)get_global_size(0)) {
      make_class(&sieve, batch, next + MEMBER, next + MEMBER < end_seed);
    }
    busy = take_classes(&sieve, &own);
    walk_first_round(&sieve, &own);
    while (sieve.walker_count >= (busy ? TEAM : 1)) walk_later_round(&sieve, found);
  }
  LOCAL_BARRIER;
  if (THREAD == 0) {
    counts[get_group_id(0)] = min(count, capacity);
    if (count > capacity) report_overflow(left);
  }
}
