// The main kernel. A group counts one block of one strip: it walks each class into a window, follows in 192 bits
// those that escape and the slow list, and adds the block's tally to its partial tally.
#include "../tally.h"
#include "claim.h"
#include "loads.h"

// A thread walks ACTIVE_CLASSES classes at once, to hide the latency of their loads. More than 4 gain nothing, and
// neither does prefetching: the walk is limited by instruction issue and local-memory bandwidth together.
#define EACH_ACTIVE(i) _Pragma("unroll") for (int i = 0; i < ACTIVE_CLASSES; i++)

typedef struct {
  local const uint *jumps, *words;
  local uint *escapes;  // their count, and then their tags
  global const ushort *windows;
  uint level_code;
  ulong total;
  // The most steps that this thread knows of in the strip; and its own best class, as steps << 32 | ~tag.
  uint record;
  ulong best;
} Walk;

// A walker stays under way from one list to the next. It is idle when its claim was past the end of a list.
typedef struct {
  Walker walker;
  uint tag;
  bool idle;
} ActiveClass;

// Queues an escape, which then counts no steps here, or notes a possible record.
static inline uint note(Walk *walk, uint steps, uint tag) {
  if (steps == NO_STEPS) {
    uint place = atomic_inc(walk->escapes);
    if (place < QUEUE_SIZE) walk->escapes[1 + place] = tag;
    return 0;
  }
  if (steps >= walk->record) {
    walk->record = steps;
    walk->best = max(walk->best, upsample(steps, ~tag));
  }
  return steps;
}

// `origin` is the walker of a class whose value is 0.
static inline void begin_if(bool begins, ActiveClass *own, Walker origin, uint2 class) {
  own->walker.low = begins ? origin.low + class.x : own->walker.low;
  own->walker.word = begins ? origin.word : own->walker.word;
  own->walker.code = begins ? origin.code : own->walker.code;
  own->tag = begins ? class.y : own->tag;
}

// Walks until the list is given out. Where most classes need several rounds, it makes two between claims.
static inline void walk_list(Walk *walk, ActiveClass *active, global const uint2 *classes, Share share,
                             Walker origin, const bool twice) {
  uint claimed[ACTIVE_CLASSES], highest = 0;
  EACH_ACTIVE(i) {
    claimed[i] = claim(&share, active[i].idle);
    highest = max(highest, claimed[i]);
    begin_if(active[i].idle, active + i, origin, load_class(classes, claimed[i]));
  }
  // A claim past the end is read, but the loop ends before it is walked.
  while (lasts(share, highest)) {
    uint steps[ACTIVE_CLASSES], most = 0, sum = 0;
    uint2 next[ACTIVE_CLASSES];
    EACH_ACTIVE(i) advance(&active[i].walker, false, walk->jumps, walk->words, walk->level_code);
    if (twice) EACH_ACTIVE(i) advance(&active[i].walker, true, walk->jumps, walk->words, walk->level_code);
    highest = 0;
    EACH_ACTIVE(i) {
      active[i].idle = !goes_on(active[i].walker.word);
      claimed[i] = claim(&share, active[i].idle);
      highest = max(highest, claimed[i]);
      next[i] = load_class(classes, claimed[i]);
      steps[i] = look_up(active[i].walker, walk->windows);
      most = max(most, steps[i]);
    }
    if (most >= walk->record) EACH_ACTIVE(i) steps[i] = note(walk, steps[i], active[i].tag);
    EACH_ACTIVE(i) {
      sum = add_weighted(sum, steps[i], active[i].tag);
      begin_if(active[i].idle, active + i, origin, next[i]);
    }
    walk->total += sum;
  }
  EACH_ACTIVE(i) active[i].idle &= claimed[i] >= share.end;
}

// Walks a block's lists, the highest first, so that the last classes are quick. `strips_before` is the strip's start
// over 2^strip_bits.
static inline void walk_lists(Walk *walk, global const List *lists, global const uint2 *classes,
                              local const uint *counts, local uint *counter, uint strips_before) {
  ActiveClass active[ACTIVE_CLASSES];
  EACH_ACTIVE(i) {
    ActiveClass idle = {{0, 0, 0}, 0, true};
    active[i] = idle;
  }
  for (uint c = SLOW_LIST; c-- > 0;) {
    if (counts[c] == 0) continue;
    List list = lists[c];
    uint code = 2 * (uint)list.power;
    Walker origin = {(uint)list.power * strips_before, at_byte(walk->words, code & (4 * SLOTS - 4)), code};
    Share share = share_of(counts[c], counter);
    if (list.twice) walk_list(walk, active, pinned(classes + list.first), share, origin, true);
    else walk_list(walk, active, pinned(classes + list.first), share, origin, false);
  }
  EACH_ACTIVE(i) {
    if (active[i].idle) continue;
    do advance(&active[i].walker, false, walk->jumps, walk->words, walk->level_code);
    while (goes_on(active[i].walker.word));
    uint steps = note(walk, look_up(active[i].walker, walk->windows), active[i].tag);
    walk->total += add_weighted(0, steps, active[i].tag);
  }
}

GROUP_KERNEL void walk_classes(ulong batch_offset, global const uint4 *strips, uint strip_count, uint strip_bits,
                               uint block_bits, global const Cell *cells, uint cell_count, uint level_code,
                               global const uint *all_words, global const List *lists, uint block_classes,
                               global const uint *all_counts, global const uint2 *restrict classes,
                               global const ushort *restrict windows, global const uint4 *jump_table,
                               global const ushort *restrict tail, global uint *state, global Tally *partials,
                               uint each) {
  local uint4 jump_memory[JUMP_SIZE / 4 > GROUP ? JUMP_SIZE / 4 : GROUP];
  local uint words[SLOTS], counts[LISTS], counter, escapes[1 + QUEUE_SIZE], record;
  uint strip = (uint)get_group_id(0) % strip_count, block = (uint)get_group_id(0) / strip_count;
  ulong block_offset = batch_offset + (block << block_bits);
  uint4 start = add_wide(strips[strip], block_offset);
  load_jumps(jump_memory, jump_table);
  EACH(i, cell_count) {
    global const Cell *cell = cells + i;
    uint word = cell->length ? all_words[strip * SLOTS + cell->slot] : ESCAPE;
    words[cell->slot] = cell->flags & CLASSES_GO_ON ? onward_word(base_of(start, cell)) : word;
  }
  EACH(i, LISTS) {
    // A list that overflowed has gaps, and its job is done again.
    uint count = all_counts[block * LISTS + i];
    counts[i] = count <= lists[i].capacity ? count : 0;
  }
  if (THREAD == 0) {
    escapes[0] = 0;
    // Steps that some start of the strip has. They only spare the threads noting lesser ones, and decide no result.
    record = atomic_max(state + strip, 1u);
  }
  LOCAL_BARRIER;

  Walk walk = {(local const uint *)jump_memory, words, escapes, pinned(windows), level_code, 0, max(record, 1u), 0};
  uint4 first = strips[strip];
  uint strips_before = upsample(first.y, first.x) >> strip_bits | upsample(first.w, first.z) << (64 - strip_bits);
  classes += block * block_classes;
  walk_lists(&walk, lists, classes, counts, &counter, strips_before);
  LOCAL_BARRIER;

  uint queued = min(escapes[0], (uint)QUEUE_SIZE);
  bool fault = escapes[0] > QUEUE_SIZE;
  EACH(i, queued + counts[SLOW_LIST]) {
    uint tag = i < queued ? escapes[1 + i] : classes[lists[SLOW_LIST].first + i - queued].y;
    uint steps = follow(add_wide(start, tag >> WEIGHT_BITS), 0, walk.jumps, tail);
    if (steps == NO_STEPS) fault = true;
    else walk.total += add_weighted(0, note(&walk, steps, tag), tag);
  }
  if (fault) atomic_or(state + STATE_FAULTS, 1u);

  Tally tally = {walk.total, walk.best ? rank_of(walk.best >> 32, block_offset + (~(uint)walk.best >> WEIGHT_BITS)) : 0};
  tally = reduce_group(tally, (local Tally *)jump_memory);
  if (THREAD == 0) {
    global Tally *partial = partials + strip * each + block;
    *partial = add_tallies(*partial, tally);
    atomic_max(state + strip, (uint)(tally.rank >> OFFSET_BITS));
  }
}
