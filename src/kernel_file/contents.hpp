#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "kernel_file/kernel_file.hpp"

// The values of a user's arguments on the host: making them, and comparing them.
namespace clgauge {

// The same on every machine and in every release, since users' `expect` files rest on it.
// `position` is the argument's, so that two random buffers differ.
void fillArgument(const KernelArgument& argument, std::size_t position, std::span<std::byte> to);

// What an output must hold. Two NaNs are alike, and so are 0 and -0.
class ExpectedValues {
 public:
  ExpectedValues(const KernelArgument& output, std::span<const std::byte> values);

  // Indices of scalars that are further from the expected ones than the tolerance allows.
  std::optional<std::size_t> firstDifference(std::span<const std::byte> got) const;
  std::optional<std::size_t> lastDifference(std::span<const std::byte> got) const;

  long double at(std::size_t index) const { return type_->load(&values_[index * type_->bytes]); }
  double allowedAt(std::size_t index) const;

 private:
  std::size_t size() const { return values_.size() / type_->bytes; }
  bool differs(std::span<const std::byte> got, std::size_t index) const;

  const ScalarType* type_;
  double tolerance_;
  std::span<const std::byte> values_;
  double typicalMagnitude_ = 0;
};

}  // namespace clgauge
