#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge {

// One of OpenCL C's scalar types. A `long double` holds every value of each exactly.
struct ScalarType {
  std::string_view name;
  std::string_view numpyCode;  // "f4"
  std::size_t bytes;
  long double lowest;
  long double highest;
  long double (*load)(const std::byte* from);
  void (*store)(std::byte* to, long double value);  // a whole number wraps around

  bool isReal() const { return numpyCode.front() == 'f'; }
  // With enough digits to tell any two values apart.
  std::string show(long double value) const;
};

const std::vector<ScalarType>& scalarTypes();

// A scalar or a vector, such as `float4`.
struct ElementType {
  const ScalarType* scalar = nullptr;
  std::size_t lanes = 1;

  static std::optional<ElementType> named(std::string_view name);

  // Three lanes take the room of four.
  std::size_t bytes() const { return scalar->bytes * (lanes == 3 ? 4 : lanes); }
  std::string name() const;
};

}  // namespace clgauge
