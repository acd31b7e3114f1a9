#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "common/units.hpp"
#include "kernel_file/element_type.hpp"
#include "results/row_name.hpp"

// A user's .cl file, with the description in its first comment. docs/kernels.md has the format.
namespace clgauge {

constexpr std::uint64_t kMostKernelFileBytes = 16 * kMiB;
constexpr std::size_t kMostDescriptionBytes = 16 * kKiB;
constexpr std::size_t kMostSweepRows = 256;
constexpr std::size_t kMostKernelArguments = 64;
constexpr std::uint64_t kMostBufferBytes = 16 * kGiB;
constexpr std::uint64_t kMostWorkItems = std::uint64_t{1} << 36U;

struct KernelArgument {
  enum class Kind { Buffer, Value, Local };
  enum class Fill { Poison, Numbers, Index, Random, File };

  std::size_t line = 0;
  Kind kind = Kind::Buffer;
  ElementType type;  // none for local memory
  std::uint64_t bytes = 0;

  // What a value is, or what a buffer holds before each launch.
  Fill fill = Fill::Poison;
  std::vector<long double> numbers;  // repeated; for Fill::Random, the least and the greatest
  std::filesystem::path file;

  bool output = false;
  double tolerance = 0;
  std::filesystem::path expect;  // empty where the reference kernel says what is right
};

// The description with one value for each parameter.
struct KernelRow {
  Parameters parameters;
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;            // empty where the driver chooses
  std::vector<std::size_t> referenceGlobal;  // empty where it is launched as the kernel is
  double work = 1;                           // bytes, flops or items of one launch
  std::vector<KernelArgument> arguments;
};

struct KernelFile {
  std::filesystem::path path;
  std::string source;
  std::string name;
  std::string kernel;
  std::string reference;  // may be empty
  std::string options;
  Unit unit = units::kMicroseconds;
  std::vector<KernelRow> rows;
};

// Whether the `expect` files are to be read, or to be written.
enum class ExpectFiles { Check, Record };

// Needs no driver. Looks into the .npy files beside `path` that `text` names. Throws InputError,
// naming the file, the line and the cause.
KernelFile parseKernelFile(std::string_view text, const std::filesystem::path& path,
                           ExpectFiles expectFiles);

}  // namespace clgauge
