// How a group's threads share out a list of classes. Trajectories differ in length, so a thread whose class has
// stopped claims another at once. Near the end of a list, claims run past it.
#include "../group.h"

#if NVIDIA
// Each warp has its own slice of the list, and gives it out by vote.
typedef struct {
  uint fresh, end;
} Share;

static inline uint of_first_lane(uint value) {
  asm volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(value));
  return value;
}

// The shuffle shows the compiler that a warp's threads stay together, which spares it registers and instructions.
static inline Share share_of(uint count, local uint *counter) {
  uint warp = of_first_lane(THREAD / 32);
  Share share = {count * warp / (GROUP / 32), count * (warp + 1) / (GROUP / 32)};
  return share;
}

static inline uint claim(Share *share, bool wants) {
  uint voters, lower;
  asm volatile("{ .reg .pred wants; setp.ne.u32 wants, %1, 0; vote.sync.ballot.b32 %0, wants, -1; }"
               : "=r"(voters) : "r"((uint)wants));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower));
  uint at = share->fresh + popcount(voters & lower);
  share->fresh += popcount(voters);
  return at;
}

// Whether no claim is past the end. `highest` is the thread's highest.
static inline bool lasts(Share share, uint highest) { return share.fresh <= share.end; }

// Keeps an address in registers, where the compiler would work it out again at each use.
static inline global const void *pinned(global const void *address) {
  return (global const void *)upsample(of_first_lane((ulong)address >> 32), of_first_lane((ulong)address));
}
#else
// The whole group counts through the list together.
typedef struct {
  local uint *counter;
  uint end;
} Share;

// Compilers give a wave one atomic between its threads only if its address is a constant: so one counter serves all.
static inline Share share_of(uint count, local uint *counter) {
  LOCAL_BARRIER;
  if (THREAD == 0) *counter = 0;
  LOCAL_BARRIER;
  Share share = {counter, count};
  return share;
}

static inline uint claim(Share *share, bool wants) { return wants ? atomic_inc(share->counter) : 0; }
static inline bool lasts(Share share, uint highest) { return highest < share.end; }
static inline global const void *pinned(global const void *address) { return address; }
#endif
