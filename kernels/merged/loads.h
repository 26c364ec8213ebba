// The walk's loads and its sum. The compiler spends several instructions more on each than NVIDIA's forms need.
#include "cells.h"
#include "follow.h"

// base + index * size. A wide multiplication would stall NVIDIA's other integer unit too.
static inline global const void *address_of(global const void *base, uint index, const uint size) {
#if NVIDIA
  asm("{ .reg .u32 low, high; mov.b64 {low, high}, %0; add.cc.u32 low, low, %1; addc.u32 high, high, 0;"
      "mov.b64 %0, {low, high}; }" : "+l"(base) : "r"(index * size));
  return base;
#else
  return (global const char *)base + (size_t)index * size;
#endif
}

// The steps if the walker has stopped in a window, NO_STEPS if it has escaped, 0 if it goes on.
static inline uint look_up(Walker walker, global const ushort *restrict windows) {
  uint steps = goes_on(walker.word) ? 0 : NO_STEPS;
#if NVIDIA
  asm volatile("{ .reg .pred stops, reads; setp.ne.u32 stops, %1, 0; setp.ne.and.u32 reads, %2, 0, stops;"
               "@reads ld.global.nc.u16 %0, [%3]; }"
               : "+r"(steps)
               : "r"((uint)!goes_on(walker.word)), "r"(walker.word), "l"(address_of(windows, walker.low + walker.word, 2)));
#else
  if (!goes_on(walker.word) && walker.word != ESCAPE) steps = windows[walker.low + walker.word];
#endif
  return steps;
}

static inline uint2 load_class(global const uint2 *restrict classes, uint index) {
#if NVIDIA
  uint2 class;
  asm volatile("ld.global.nc.v2.u32 {%0, %1}, [%2];" : "=r"(class.x), "=r"(class.y) : "l"(address_of(classes, index, 8)));
  return class;
#else
  return classes[index];
#endif
}

// sum + steps * weight, for 16 bits of steps.
static inline uint add_weighted(uint sum, uint steps, uint tag) {
#if NVIDIA
  asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(steps), "r"(tag));
  return sum;
#else
  return sum + steps * (tag & MOST_WEIGHT);
#endif
}
