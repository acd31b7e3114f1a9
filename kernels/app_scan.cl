// The second half of an exclusive prefix sum; app_reduce.cl is the first. Each work-group starts
// from the sums of the runs before its own, and goes through its run a vector an item at a time.

#if GROUP == 1
// A lone item needs no barriers, and adds up the lanes of wider vectors in three shifts.
kernel FIXED_GROUP void scan_runs(global const uint8* restrict in, global const uint* restrict sums,
                                  global uint8* restrict out, uint run_vectors, uint first_run) {
  const size_t run = get_group_id(0);
  const size_t length = run_vectors / 2;
  in += (first_run + run) * length;
  out += (first_run + run) * length;

  uint earlier = 0;
  for (size_t other = 0; other < run; ++other) earlier += sums[other];
  uint8 carry = earlier;
  for (size_t i = 0; i < length; ++i) {
    const uint8 own = in[i];
    uint8 through = own + (uint8)(0u, own.s012, 0u, own.s456);
    through += (uint8)((uint2)0, through.s01, (uint2)0, through.s45);
    through += (uint8)((uint4)0, through.s3333);
    STORE(carry + through - own, out + i);
    carry += through.s77777777;
  }
}
#else
kernel FIXED_GROUP void scan_runs(global const uint4* restrict in, global const uint* restrict sums,
                                  global uint4* restrict out, uint run_vectors, uint first_run) {
  local uint scratch[GROUP];
  const uint item = get_local_id(0);
  const uint run = get_group_id(0);
  in += (first_run + run) * run_vectors;
  out += (first_run + run) * run_vectors;

  uint earlier = 0;
  for (uint other = item; other < run; other += GROUP) earlier += sums[other];
  uint carry = sum_over_group(earlier, scratch);

  uint4 next = in[item];
  for (uint start = 0; start < run_vectors; start += GROUP) {
    const uint4 v = next;
    // Loading ahead keeps memory busy while the group waits at its barriers.
    if (start + GROUP < run_vectors) next = in[start + GROUP + item];
    const uint4 within = (uint4)(0, v.x, v.x + v.y, v.x + v.y + v.z);
    uint total;
    const uint before = sum_before_item(within.w + v.w, scratch, &total);
    out[start + item] = carry + before + within;
    carry += total;
  }
}
#endif
