/* clgauge
bytes = 16777216

[buffers]
values = { type = "uint", count = 4194304, fill = "random" }
parts = { type = "uint", count = 1024, scratch = true }
total = { type = "uint", count = 1, output = true }

[[launch]]
kernel = "add_up"
global = [65536]
local = [64]
args = ["values", { type = "uint", value = 4194304 }, "parts"]

[[launch]]
kernel = "add_up"
global = [64]
local = [64]
args = ["parts", { type = "uint", value = 1024 }, "total"]

[[reference_launch]]
kernel = "add_up_plain"
global = [1]
args = ["values", { type = "uint", value = 4194304 }, "total"]
*/
kernel void add_up(global const uint* values, uint count, global uint* sums) {
  local uint own[64];
  const uint item = get_local_id(0);
  uint sum = 0;
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) sum += values[i];
  own[item] = sum;
  for (uint step = 32; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) own[item] += own[item + step];
  }
  if (item == 0) sums[get_group_id(0)] = own[0];
}

kernel void add_up_plain(global const uint* values, uint count, global uint* total) {
  uint sum = 0;
  for (uint i = 0; i < count; i++) sum += values[i];
  *total = sum;
}
