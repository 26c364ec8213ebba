// The starts that a device leaves to the host, which counts them in BigInt. They count nothing on the device.
// The first word counts them, also past LEFT_CAPACITY, and the second is set when some other queue has overflowed.
// Then each is a ulong: the index of its tally, above its offset in OFFSET_BITS.

static inline void leave_to_host(global uint *left, uint index, ulong offset) {
  uint place = atomic_inc(left);
  if (place < LEFT_CAPACITY) ((global ulong *)left)[1 + place] = (ulong)index << OFFSET_BITS | offset;
}

static inline void report_overflow(global uint *left) { atomic_or(left + 1, 1u); }
