// A team is the threads that share queues, and so keep in step. All of them make each call here together.
//
// On NVIDIA it is a warp, which votes. On other GPUs it is the whole group, which counts with atomics between barriers.
// On a CPU it is one thread.
#include "../group.h"

#define TEAMS (GROUP / TEAM)
#define MEMBER (THREAD % TEAM)

// Gives back a value that the whole team has. On NVIDIA, the shuffle shows the compiler that a warp's threads stay
// together, and keeps it from working the value out again at each use.
static inline uint shared_by_team(uint value) {
#if NVIDIA
  asm volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(value));
#endif
  return value;
}

// The same for the address of local memory, which takes Hopper four instructions.
#if NVIDIA
#define PINNED(pointer) (local void *)(size_t)shared_by_team((uint)(size_t)(pointer))
#else
#define PINNED(pointer) (pointer)
#endif

// Counts the members that want something. Each calls `enlist`, which gives those that want it the ranks 0, 1, 2 and so
// on. Each then calls `muster`, which gives their count, and shows every member what the others wrote before it.
// A Roll is used again only after a `team_barrier`, or the muster of another.
typedef struct {
  local uint *counter;
  uint count;
} Roll;

#if TEAM == 1
static inline void team_barrier(void) {}

static inline uint enlist(Roll *roll, bool wants) {
  roll->count = wants;
  return 0;
}

static inline uint muster(Roll *roll) { return roll->count; }
#elif NVIDIA
static inline void team_barrier(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

static inline uint enlist(Roll *roll, bool wants) {
  uint voters, lower;
  asm volatile("{ .reg .pred wants; setp.ne.u32 wants, %1, 0; vote.sync.ballot.b32 %0, wants, -1; }"
               : "=r"(voters) : "r"((uint)wants));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower));
  roll->count = popcount(voters);
  return popcount(voters & lower);
}

static inline uint muster(Roll *roll) {
  team_barrier();
  return roll->count;
}
#else
static inline void team_barrier(void) { LOCAL_BARRIER; }

// The counter is never set back, which would take another barrier. `count` is where it stood at the last muster.
static inline uint enlist(Roll *roll, bool wants) { return wants ? atomic_inc(roll->counter) - roll->count : 0; }

static inline uint muster(Roll *roll) {
  team_barrier();
  uint before = roll->count;
  roll->count = *roll->counter;
  return roll->count - before;
}
#endif
