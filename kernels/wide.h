// Arithmetic past 32 bits, for the fast paths. The direct paths have their own, so that a check shares no fault.

static inline uint4 add_wide(uint4 n, ulong offset) {
  ulong low = upsample(n.y, n.x) + offset, high = upsample(n.w, n.z) + (low < offset);
  return (uint4)((uint)low, (uint)(low >> 32), (uint)high, (uint)(high >> 32));
}

// a * b + (high, low), modulo 2^64.
static inline uint2 mad_wide(uint a, uint b, uint low, uint high) {
#if NVIDIA
  uint2 sum;
  // The low half is written last: an output may share its register with an input.
  asm("{ .reg .u32 low; mad.lo.cc.u32 low, %2, %3, %4; madc.hi.u32 %1, %2, %3, %5; mov.u32 %0, low; }"
      : "=r"(sum.x), "=r"(sum.y) : "r"(a), "r"(b), "r"(low), "r"(high));
  return sum;
#else
  ulong sum = (ulong)a * b + upsample(high, low);
  return (uint2)((uint)sum, (uint)(sum >> 32));
#endif
}

// n times a scale, modulo 2^128, where `ratio` is the five limbs of floor(2^128 * scale). It is never above the true
// product, and less than 2 below it.
static inline uint4 scaled(uint4 n, global const uint *ratio) {
  uint limbs[4] = {n.x, n.y, n.z, n.w}, product[9] = {0};
#pragma unroll
  for (int i = 0; i < 4; i++) {
    ulong carry = 0;
#pragma unroll
    for (int k = 0; k < 5; k++) {
      carry += (ulong)limbs[i] * ratio[k] + product[i + k];
      product[i + k] = (uint)carry;
      carry >>= 32;
    }
    product[i + 5] = (uint)carry;
  }
  return (uint4)(product[4], product[5], product[6], product[7]);
}

// log3 of a power of 3 up to 3^20, from its length in bits.
static inline uint odd_steps(uint power) { return (32 - clz(power)) * 81 >> 7; }
