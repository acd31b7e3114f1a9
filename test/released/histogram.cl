/* clgauge
kernel = "histogram"
global = [16384]
local = [64]
items = 4194304
args = [
  { type = "uchar", count = 4194304, fill = "random" },
  { type = "uint", value = 4194304 },
  { type = "uint", count = 256, fill = 0, output = true, expect = "histogram.npy" },
  { local = 1024 },
]
*/
kernel void histogram(global const uchar* values, uint count, global uint* bins, local uint* own) {
  const uint item = get_local_id(0), items = get_local_size(0);
  for (uint bin = item; bin < 256; bin += items) own[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) atomic_inc(&own[values[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = item; bin < 256; bin += items) atomic_add(&bins[bin], own[bin]);
}
