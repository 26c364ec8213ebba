// Makes a batch's classes, which all strips share. A group takes one tile of seeds, the classes modulo 2^seed_bits,
// carries them on to strip_bits halvings, merges those that meet, and appends the rest to their block's lists.
// A seed is (value, 3^odd, odd, member << 8 | weight). The last tile is filled up with seeds of no weight.
#include "../group.h"
#include "cells.h"

#define TILE (1u << TILE_BITS)
#define SEEDS_EACH (TILE / GROUP)
#define EACH_SEED(i) _Pragma("unroll") for (uint i = 0; i < SEEDS_EACH; i++)
#define INDEX_OF(i) ((i) * GROUP + THREAD)

// A key times an odd number is as good as the key. The top bits of this hash choose a bucket, and a seed bids for it
// with its index above the rest of the hash. The lowest bid wins, so a seed whose hash matches the winner's has found
// the lowest member of its class. The others try again with a second hash, whose bids all beat the first ones.
#define BUCKET_BITS (TILE_BITS + 1)
#define REST_BITS (32 - BUCKET_BITS)
#define REST_MASK ((1u << REST_BITS) - 1)
#define FIRST_PASS 0x80000000u
#define NOWHERE 0xFFFFFFFFu
#define UNMERGED (NOWHERE << KEY_BITS)

static inline uint bid_of(uint index, uint hash) { return index << REST_BITS | (hash & REST_MASK); }

static inline uint winner_of(local const uint *buckets, uint hash, uint otherwise) {
  uint bid = buckets[hash >> REST_BITS];
  return (bid ^ hash) & REST_MASK ? otherwise : (bid >> REST_BITS) % TILE;
}

// A seed jump is d << 16 | 3^c, for at most 10 halvings.
static inline ulong seed_jump(ulong x, uint bits, global const uint *restrict table, uint *power) {
  uint entry = table[(uint)x & ((1u << bits) - 1)];
  *power *= entry & 0xFFFF;
  return (x >> bits) * (entry & 0xFFFF) + (entry >> 16);
}

GROUP_KERNEL void merge_classes(ulong batch_offset, uint strip_bits, uint block_bits, uint seed_bits, uint merged_odd,
                                global const uint4 *restrict seeds, uint tiles, global const uint *restrict seed_jumps,
                                global const List *lists, uint block_classes, global uint *all_counts,
                                global uint2 *classes, global uint *state) {
  local uint4 bucket_memory[(1u << BUCKET_BITS) / 4];
  local uint weights[TILE], places[LISTS];
  local uint2 bounds[LISTS];
  local uint *buckets = (local uint *)bucket_memory;
  uint offset = (uint)get_group_id(0) / tiles << seed_bits, block = offset >> block_bits;
  uint upper = (uint)((batch_offset + offset) >> seed_bits), in_block = offset - (block << block_bits);
  seeds += (uint)get_group_id(0) % tiles * TILE + THREAD;
  EACH_SEED(i) {
    if (i < SEEDS_EACH / 2) bucket_memory[INDEX_OF(i)] = (uint4)(NOWHERE, NOWHERE, NOWHERE, NOWHERE);
  }
  if (THREAD < LISTS) {
    // 3^c * residue / 2^strip_bits, exactly: the residue is below 2^strip_bits, and is scaled up to fill 64 bits.
    ulong base = mul_hi(lists[THREAD].power, (batch_offset + (block << block_bits)) << (64 - strip_bits));
    bounds[THREAD] = (uint2)((uint)base, lists[THREAD].limit);
    places[THREAD] = 0;
  }

  // `owner` is the index of the seed that stands for this one's class.
  uint value[SEEDS_EACH], list[SEEDS_EACH], tag[SEEDS_EACH], hash[SEEDS_EACH], owner[SEEDS_EACH];
  uint first_bits = (strip_bits - seed_bits) / 2, second_bits = strip_bits - seed_bits - first_bits;
  EACH_SEED(i) {
    uint4 seed = seeds[i * GROUP];
    uint power = 1;
    ulong x = seed_jump((ulong)seed.y * upper + seed.x, first_bits, seed_jumps, &power);
    value[i] = (uint)seed_jump(x, second_bits, seed_jumps + SEED_JUMP_SIZE, &power);
    list[i] = seed.z + odd_steps(power);
    tag[i] = seed.w + (in_block << WEIGHT_BITS);
    weights[INDEX_OF(i)] = seed.w & MOST_WEIGHT;
    // Up to merged_odd, a tile's values span less than 2^KEY_BITS.
    uint key = list[i] <= merged_odd ? list[i] << KEY_BITS | value[i] % (1u << KEY_BITS) : UNMERGED | INDEX_OF(i);
    hash[i] = key * 0x9E3779B1u;
  }
  LOCAL_BARRIER;
  EACH_SEED(i) atomic_min(buckets + (hash[i] >> REST_BITS), FIRST_PASS | bid_of(INDEX_OF(i), hash[i]));
  LOCAL_BARRIER;
  EACH_SEED(i) {
    owner[i] = winner_of(buckets, hash[i], NOWHERE);
    hash[i] = rotate(hash[i], 16u) * 0x85EBCA6Bu;
  }
  LOCAL_BARRIER;
  EACH_SEED(i) if (owner[i] == NOWHERE) atomic_min(buckets + (hash[i] >> REST_BITS), bid_of(INDEX_OF(i), hash[i]));
  LOCAL_BARRIER;
  EACH_SEED(i) {
    // The few that lose both passes stay unmerged, which costs time and nothing else.
    if (owner[i] == NOWHERE) owner[i] = winner_of(buckets, hash[i], INDEX_OF(i));
    if (owner[i] != INDEX_OF(i)) atomic_add(weights + owner[i], tag[i] & MOST_WEIGHT);
  }
  LOCAL_BARRIER;

  uint weight[SEEDS_EACH], place[SEEDS_EACH];
  EACH_SEED(i) {
    weight[i] = owner[i] == INDEX_OF(i) ? weights[INDEX_OF(i)] : 0;
    // A list that has a limit spans less than 2^32 in a block.
    uint2 bound = bounds[list[i]];
    if (value[i] - bound.x >= bound.y) list[i] = SLOW_LIST;
    // A class too heavy for one record gets several.
    place[i] = weight[i] ? atomic_add(places + list[i], (weight[i] + MOST_WEIGHT - 1) / MOST_WEIGHT) : 0;
  }
  LOCAL_BARRIER;
  if (THREAD < LISTS && places[THREAD] > 0) {
    uint at = atomic_add(all_counts + block * LISTS + THREAD, places[THREAD]);
    bool fits = at + places[THREAD] <= lists[THREAD].capacity;
    places[THREAD] = fits ? block * block_classes + lists[THREAD].first + at : NOWHERE;
    if (!fits) atomic_or(state + STATE_FAULTS, 1u);
  }
  LOCAL_BARRIER;
  EACH_SEED(i) {
    uint first = places[list[i]], at = first + place[i], member = tag[i] & ~MOST_WEIGHT;
    uint left = first == NOWHERE ? 0 : weight[i];
#pragma unroll 1
    for (; left > MOST_WEIGHT; left -= MOST_WEIGHT) classes[at++] = (uint2)(value[i], member | MOST_WEIGHT);
    if (left > 0) classes[at] = (uint2)(value[i], member | left);
  }
}
