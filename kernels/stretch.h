// A range for a direct path. It has at most 2^31 starts.
typedef struct {
  uint first[4];
  uint count, unused[3];
} Stretch;

// The direct paths hold a value in 192 bits.
#define LIMBS 6

static inline void load_start(uint *n, Stretch stretch, uint offset) {
  ulong sum = offset;
#pragma unroll
  for (int i = 0; i < 4; i++) {
    sum += stretch.first[i];
    n[i] = (uint)sum;
    sum >>= 32;
  }
  n[4] = n[5] = 0;
}
