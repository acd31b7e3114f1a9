#pragma once

#include <string>
#include <utility>
#include <vector>

// A small kernel file, and the means to make others of it.
namespace clgauge::test {

// Tests name its lines.
inline const std::string kScale = R"(/* clgauge
kernel = "scale"
reference = "plain"
global = [1024]
local = [16]
bytes = 8192
args = [
  { type = "float", count = 1024, fill = "index" },
  { type = "float", count = 1024, output = true },
  { type = "float", value = 2.5 },
]
*/
kernel void scale(global float* x, global float* y, float a) {
  const size_t i = get_global_id(0);
  y[i] = a * x[i];
}
kernel void plain(global float* x, global float* y, float a) {
  y[get_global_id(0)] = x[get_global_id(0)] * a;
}
)";

using KernelEdits = std::vector<std::pair<std::string, std::string>>;

inline const KernelEdits kByExpectFile = {{"reference = \"plain\"", ""},
                                          {"output = true", "output = true, expect = \"y.npy\""}};

// Each edit replaces the first place that has its text.
inline std::string editedKernel(const KernelEdits& edits, std::string text = kScale) {
  for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
  return text;
}

inline const std::string kNpyMatrix =
    "{'descr': '<f4', 'fortran_order': False, 'shape': (32, 32), }\n";

// As NumPy writes it, but for the padding.
inline std::string npyFile(const std::string& dictionary, const std::string& values) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(dictionary.size()) + '\0' +
         dictionary + values;
}

inline std::string floatsTimes(float factor) {
  std::vector<float> values(1024);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = factor * static_cast<float>(i);
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

}  // namespace clgauge::test
