#include "kernel_file/contents.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "kernel_file/npy.hpp"

namespace clgauge {
namespace {

// The standard fixes the engine's numbers, but not what its distributions make of them.
long double randomValue(const Member& member, std::mt19937_64& random) {
  const long double least = member.fill.numbers[0];
  const long double width = member.fill.numbers[1] - least;
  const std::uint64_t bits = random();
  if (member.type->isReal()) {
    const double share = static_cast<double>(bits >> 11U) * 0x1p-53;
    return static_cast<double>(least) + share * static_cast<double>(width);
  }
  const std::uint64_t choices = static_cast<std::uint64_t>(width) + 1;  // 0 stands for 2^64
  return least + (choices == 0 ? bits : bits % choices);
}

void fillScalar(const Scalar& scalar, std::mt19937_64& random, std::byte* to) {
  const Member& member = *scalar.member;
  const std::vector<long double>& numbers = member.fill.numbers;
  switch (member.fill.kind) {
    case Fill::Kind::Poison:
      // All bits set is a NaN, but as a whole number it is -1, which many kernels do write.
      std::memset(to, member.type->isReal() ? 0xFF : 0xA5, member.type->bytes);
      return;
    case Fill::Kind::Numbers:
      return member.type->store(to, numbers[scalar.lane % numbers.size()]);
    case Fill::Kind::Index:
      return member.type->store(to, scalar.element * member.lanes + scalar.lane);
    case Fill::Kind::Random:
      return member.type->store(to, randomValue(member, random));
  }
}

}  // namespace

void fillMemory(const KernelMemory& memory, std::span<std::byte> to) {
  if (!memory.file.empty()) return readNpy(memory.file, to);
  const bool varies = std::ranges::any_of(memory.layout.members, [](const Member& member) {
    return member.fill.kind == Fill::Kind::Index || member.fill.kind == Fill::Kind::Random;
  });
  std::size_t filled = varies ? to.size() : memory.layout.bytes;
  std::memset(to.data(), 0, filled);
  std::mt19937_64 random(memory.seed);
  forEachScalar(memory.layout, filled,
                [&](const Scalar& scalar) { fillScalar(scalar, random, &to[scalar.offset]); });
  for (; filled < to.size(); filled *= 2) {
    std::memcpy(&to[filled], to.data(), std::min(filled, to.size() - filled));
  }
}

}  // namespace clgauge
