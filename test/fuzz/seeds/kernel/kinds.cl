/* clgauge
kernel = "k"
reference_options = "-cl-opt-disable -UA"
options = "-DA={N} -I 'x'"
global = ["(N + 15) / 16 * 16"]
offset = [1]
constraint = "N % 2 == 0 || !(N < 3)"
args = [
  { type = "image2d_t", size = ["N", 2], channels = "RGB", format = "unorm_short_565", fill = "random" },
  { type = "sampler_t", normalized = true, address = "repeat", filter = "linear" },
  { type = "struct", count = 2, output = true, unordered = true, fields = [{ type = "float3", count = 2 }] },
  { hex = "00ff" }, { null = true }, { buffer = "b", origin = 4, bytes = 4 },
]
buffers = { b = { type = "int", count = 4 } }
parameters = { N = [1, 2] }
*/
#include HEADER
