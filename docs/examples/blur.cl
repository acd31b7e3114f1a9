/* clgauge
kernel = "blur"
reference = "blur_plain"
global = ["(W + 15) / 16 * 16", "(H + 7) / 8 * 8"]
local = [16, 8]
items = "W * H"
args = [
  { type = "image2d_t", size = ["W", "H"], channels = "RGBA", format = "unorm_int8", fill = "random" },
  { type = "image2d_t", size = ["W", "H"], channels = "RGBA", format = "float", output = true, tolerance = 1e-5 },
  { type = "sampler_t", address = "clamp_to_edge", filter = "nearest" },
]

[parameters]
W = [500]
H = [300]
*/
kernel void blur(read_only image2d_t from, write_only image2d_t to, sampler_t edge) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x >= W || at.y >= H) return;
  const float4 sides = read_imagef(from, edge, at - (int2)(1, 0)) +
                       read_imagef(from, edge, at + (int2)(1, 0));
  write_imagef(to, at, 0.25f * sides + 0.5f * read_imagef(from, edge, at));
}

kernel void blur_plain(read_only image2d_t from, write_only image2d_t to, sampler_t edge) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= W || y >= H) return;
  float4 sum = 0;
  for (int step = -1; step <= 1; step++) {
    sum += (step == 0 ? 2 : 1) * read_imagef(from, edge, (int2)(x + step, y));
  }
  write_imagef(to, (int2)(x, y), sum / 4);
}
