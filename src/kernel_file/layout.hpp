#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernel_file/element_type.hpp"

namespace clgauge {

// What a member holds before a launch.
struct Fill {
  enum class Kind { Poison, Numbers, Index, Random };

  Kind kind = Kind::Poison;
  std::vector<long double> numbers;  // repeated; for Random, the least and the greatest
};

// Scalars of one type that lie side by side: a vector's lanes, a pixel's channels or a field.
struct Member {
  const ScalarType* type = nullptr;
  std::size_t offset = 0;
  std::size_t lanes = 1;
  std::string name;  // such as "field 2"; empty if it is the whole element
  Fill fill;
};

// One element of a buffer, one pixel or one value. Bytes that no member covers are padding.
struct Layout {
  std::vector<Member> members;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  std::optional<ElementType> type;       // none for a structure or a pixel
  const ScalarType* fileType = nullptr;  // of a .npy file that holds such elements
};

// The place of one number in a run of elements.
struct Scalar {
  const Member* member = nullptr;
  std::size_t element = 0;
  std::size_t lane = 0;
  std::size_t offset = 0;

  const ScalarType& type() const { return *member->type; }
  long double in(std::span<const std::byte> bytes) const { return type().load(&bytes[offset]); }
  bool isSameIn(std::span<const std::byte> one, std::span<const std::byte> other) const {
    return std::memcmp(&one[offset], &other[offset], type().bytes) == 0;
  }
};

// The first scalar in `bytes` of elements that `isWanted` accepts.
template <typename Predicate>
std::optional<Scalar> findScalar(const Layout& layout, std::size_t bytes, Predicate isWanted) {
  for (std::size_t element = 0; element < bytes / layout.bytes; ++element) {
    for (const Member& member : layout.members) {
      Scalar scalar{&member, element, 0, element * layout.bytes + member.offset};
      for (; scalar.lane < member.lanes; ++scalar.lane, scalar.offset += member.type->bytes) {
        if (isWanted(scalar)) return scalar;
      }
    }
  }
  return std::nullopt;
}

template <typename Visitor>
void forEachScalar(const Layout& layout, std::size_t bytes, Visitor visit) {
  findScalar(layout, bytes, [&](const Scalar& scalar) {
    visit(scalar);
    return false;
  });
}

}  // namespace clgauge
