// Finds a batch's climbers. A team turns seeds into classes, walks each class's starts for one round, and walks the
// quarter that last for further rounds. Between these steps lie two small stacks in local memory. Each step runs when
// it can keep the whole team busy, and before the stack that it takes from could overflow.
#include "../left.h"
#include "jumps.h"
#include "masks.cl"
#include "team.h"

#define CELLS (LEVELS * LEVEL_CELLS + SPARE_CELLS)
// A member walks this many starts of its class before it looks for another. Looking costs a warp a quarter of a round.
#define TURNS (NVIDIA ? 2 : 1)
// Classes are made when fewer than this are left. The team takes about a twelfth of its size for each turn.
#define FEW_CLASSES ((TEAM + 3) / 4)
#define MOST_CLASSES (FEW_CLASSES - 1 + TEAM)
#define MOST_WALKERS ((TURNS + 1) * TEAM - 1)

// A walker is two words: its start's offset in the batch, and low << 16 | level << 12 | score << 6 | strip.
// One that has climbed gets the score CLIMBED, and so climbs again at its next jump, whatever its value.
static inline uint2 pack_walker(uint offset, uint low, uint level, uint score, uint strip) {
  return (uint2)(offset, low * 65536 + (score * 64 + (level * 4096 + strip)));
}

// The starts with one offset in the batch, in the strips where they are still to be walked.
typedef struct {
  uint2 strips;       // a bit for each
  uint2 value, step;  // after the strip's halvings: in strip 0, and what each later strip adds
  uint offset, scores;
} Class;

// A group's local memory.
typedef struct {
  uint jumps[JUMP_SIZE];
  uint4 cells[CELLS];
  // The teams' stacks. A class is a uint4 and a uint2.
  uint4 class_values[TEAMS * MOST_CLASSES];
  uint2 class_tags[TEAMS * MOST_CLASSES], walkers[TEAMS * MOST_WALKERS];
  ulong ninths[9];
  uint powers[JUMP_BITS + 1], slopes[CELLS], inverses[LEVEL_CELLS], rolls[4], climber_count;
} Memory;

// A team's two stacks: where each begins in the group's memory, and how much it holds.
typedef struct {
  local Memory *memory;
  uint first_class, first_walker, class_count, walker_count;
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
  local Memory *memory = sieve->memory;
  uint upper = index / SEED_COUNT;
  ulong2 seed = batch.seeds[index % SEED_COUNT];
  uint offset = upper << SEED_BITS | (uint)seed.x % (1u << SEED_BITS);
  uint2 x = as_uint2((seed.x >> SEED_BITS) + (seed.y >> 8) * (batch.first_upper + upper));

  // The halvings that do not fill a jump come first, from a table of their own.
  uint halvings = (batch.strip_bits - SEED_BITS) % JUMP_BITS, scores = held((uint)seed.y & 0xFF);
  uint entry = batch.odd_jumps[x.x & ((1u << halvings) - 1)], events = events_of(scores, entry);
  x = jump_long(x, entry, halvings, memory->powers);
  scores = scores_after(scores, entry, halvings);
  if (batch.strip_bits >= SEED_BITS + JUMP_BITS && !events) {
    entry = entry_for(x.x, memory->jumps);
    events = events_of(scores, entry);
    x.x = jump_short(x.x, entry, memory->powers);
    scores = scores_after(scores, entry, JUMP_BITS);
  }

  ulong strips = 0;
  uint score = events ? CLIMBED : score_in(scores), cell = events ? 0 : cell_index(0, score);
  if (in_batch && !(events & FALLS)) {
    x = restore(memory->cells[cell].xy, memory->slopes[cell], offset, x.x);
    strips = memory->ninths[offset % 9];
    if (!events) strips &= lasting_strips(batch.masks, cell, batch.mask_bits, x.x * memory->inverses[cell]);
  }
  team_barrier();
  uint place = sieve->first_class + sieve->class_count + enlist(&sieve->made, strips != 0);
  if (strips != 0) {
    memory->class_values[place] = (uint4)(as_uint2(strips), x);
    memory->class_tags[place] = (uint2)(offset, held(score) | cell);
  }
  sieve->class_count += muster(&sieve->made);
}

// Each member that has walked all of its class takes another, if one is left. It returns whether any has a class then.
static inline bool take_classes(Sieve *sieve, Class *own) {
  local Memory *memory = sieve->memory;
  bool is_idle = (own->strips.x | own->strips.y) == 0;
  uint rank = enlist(&sieve->idle, is_idle);
  if (is_idle && rank < sieve->class_count) {
    uint place = sieve->first_class + sieve->class_count - 1 - rank;
    uint4 value = memory->class_values[place];
    uint2 tag = memory->class_tags[place];
    // The cell's index stays in the low byte of the scores, where it does no harm.
    Class next = {value.xy, value.zw, memory->cells[tag.y & 0xFF].zw, tag.x, tag.y};
    *own = next;
  }
  uint idle = muster(&sieve->idle);
  bool any = idle < TEAM || sieve->class_count > 0;
  sieve->class_count = max((int)(sieve->class_count - idle), 0);
  return any;
}

// Walks one start of each member's class. Climbers are stacked too, so that only the later rounds need to list them.
static inline void walk_first_round(Sieve *sieve, Class *own) {
  local Memory *memory = sieve->memory;
  bool is_high = own->strips.y != 0;
  uint bits = is_high ? own->strips.y : own->strips.x, top = 31 - clz(bits), rest = bits & ~(1u << top % 32);
  own->strips = is_high ? (uint2)(own->strips.x, rest) : (uint2)(rest, 0);
  uint strip = top + 32 * is_high, scores = own->scores;
  uint2 x = in_strip(own->value, own->step, strip);
  int verdict = walk_round(bits ? 0 : NO_START, &x, &scores, memory->jumps, memory->powers);

  uint place = sieve->first_walker + sieve->walker_count + enlist(&sieve->lasting, verdict >= 0);
  uint2 walker = pack_walker(own->offset, x.x, 1, verdict ? CLIMBED : score_in(scores), strip);
  if (verdict >= 0) memory->walkers[place] = walker;
  sieve->walker_count += muster(&sieve->lasting);
}

// Where a group lists its climbers, as (offset in the batch, strip), and the starts that last past the last level.
typedef struct {
  global uint2 *climbers;
  uint capacity;
  global uint *left;
  ulong batch_offset;
} Found;

// Walks a round with each of the walkers at the top of the stack.
static inline void walk_later_round(Sieve *sieve, Found found) {
  local Memory *memory = sieve->memory;
  uint taken = min(sieve->walker_count, (uint)TEAM);
  sieve->walker_count -= taken;
  // A member that gets none goes through the motions with the last one.
  uint2 walker = memory->walkers[sieve->first_walker + sieve->walker_count + min(MEMBER, taken - 1)];
  team_barrier();
  uint offset = walker.x, strip = walker.y % 64, score = walker.y / 64 % 64, level = walker.y / 4096 % 16;
  uint cell = cell_index(level, score), scores = held(score);
  uint2 x = in_strip(memory->cells[cell].xy, memory->cells[cell].zw, strip);
  x = restore(x, memory->slopes[cell], offset, walker.y >> 16);
  int verdict = walk_round(MEMBER < taken ? 0 : NO_START, &x, &scores, memory->jumps, memory->powers);

  if (verdict > 0) {
    uint place = atomic_inc(&memory->climber_count);
    if (place < found.capacity) found.climbers[place] = (uint2)(offset, strip);
  }
  bool goes_on = verdict == 0 && level + 1 < LEVELS;
  if (verdict == 0 && !goes_on) leave_to_host(found.left, strip, found.batch_offset + offset);
  uint place = sieve->first_walker + sieve->walker_count + enlist(&sieve->further, goes_on);
  walker = pack_walker(offset, x.x, level + 1, score_in(scores), strip);
  if (goes_on) memory->walkers[place] = walker;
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
  local Memory of_group;
  local Memory *memory = PINNED(&of_group);
  uint4 start = add_wide(*origin, batch_offset);
  EACH(i, JUMP_SIZE) memory->jumps[i] = jump_table[i];
  EACH(i, CELLS) {
    memory->cells[i] = place_cell(cells + i, start);
    memory->slopes[i] = cells[i].slope;
  }
  EACH(i, LEVEL_CELLS) memory->inverses[i] = cells[i].inverse;
  EACH(i, 9) memory->ninths[i] = ninths[(batch_offset + i) % 9];
  local uint *rolls = memory->rolls;
  if (THREAD == 0) {
    memory->climber_count = rolls[0] = rolls[1] = rolls[2] = rolls[3] = 0;
    for (uint c = 0, power = 1; c <= JUMP_BITS; c++, power *= 3) memory->powers[c] = power;
  }
  LOCAL_BARRIER;

  uint team = shared_by_team(THREAD / TEAM);
  Sieve sieve = {memory, team * MOST_CLASSES, team * MOST_WALKERS, 0, 0, {rolls, 0}, {rolls + 1, 0}, {rolls + 2, 0}, {rolls + 3, 0}};
  Batch batch = {seeds, odd_jumps, masks, upsample(start.y, start.x) >> SEED_BITS, strip_bits, mask_bits};
  Found found = {climbers + get_group_id(0) * capacity, capacity, left, batch_offset};
  Class own = {0};
  uint next = first_seed + (uint)get_group_id(0) * GROUP + team * TEAM;
  for (bool busy = true; busy;) {
    for (; sieve.class_count < FEW_CLASSES && next < end_seed; next += (uint)get_global_size(0)) {
      make_class(&sieve, batch, next + MEMBER, next + MEMBER < end_seed);
    }
    busy = take_classes(&sieve, &own);
#pragma unroll
    for (int turn = 0; turn < TURNS; turn++) walk_first_round(&sieve, &own);
    while (sieve.walker_count >= (busy ? TEAM : 1)) walk_later_round(&sieve, found);
  }
  LOCAL_BARRIER;
  if (THREAD == 0) {
    counts[get_group_id(0)] = min(memory->climber_count, capacity);
    if (memory->climber_count > capacity) report_overflow(left);
  }
}
