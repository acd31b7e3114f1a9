// Comes before every application. The host defines GROUP, the work-items in a group, and the
// tuning parameters that each file's first comment names.

typedef VECTOR(float) floatv;

// Counts in a group's local memory. A lone item has nobody to race with.
#if GROUP == 1
#define COUNT_ONE(counter) (++*(counter))
#else
#define COUNT_ONE(counter) atomic_inc(counter)
#endif

// The two functions below must be called by every item of a group. `scratch` has GROUP words, and
// is free again when they return.

uint sum_over_group(uint value, local uint* scratch) {
  const uint item = get_local_id(0);
  scratch[item] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint active = GROUP / 2; active > 0; active /= 2) {
    if (item < active) scratch[item] += scratch[item + active];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  const uint total = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}

// The sum of `value` over the items before this one; `total` gets that over all of them.
uint sum_before_item(uint value, local uint* scratch, uint* total) {
  const uint item = get_local_id(0);
  uint sum = value;
  scratch[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint distance = 1; distance < GROUP; distance *= 2) {
    if (item >= distance) sum += scratch[item - distance];
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  *total = scratch[GROUP - 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  return sum - value;
}
