#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "kernel_file/element_type.hpp"

// NumPy's file of one array, of any shape, taken as its values in C's order. The readers throw
// InputError, naming the cause.
namespace clgauge {

struct NpyHeader {
  const ScalarType* type = nullptr;
  std::uint64_t values = 0;
  std::size_t bytes = 0;  // before the first value
};

// `start` is the file's start, and need not go beyond its header.
NpyHeader parseNpyHeader(std::string_view start);

// Also requires the file to be as long as its header says.
NpyHeader readNpyHeader(const std::filesystem::path& path);

void readNpy(const std::filesystem::path& path, std::span<std::byte> to);

// Always 128 bytes. The values follow it.
std::string npyHeader(const ScalarType& type, std::uint64_t values);
void writeNpy(const std::filesystem::path& path, const ScalarType& type,
              std::span<const std::byte> from);

}  // namespace clgauge
