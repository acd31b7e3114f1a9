#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/units.hpp"
#include "kernel_file/image_format.hpp"
#include "kernel_file/layout.hpp"
#include "kernel_file/program_text.hpp"
#include "results/row_name.hpp"

// A user's .cl file, with the description in its first comment. docs/kernels.md has the format.
namespace clgauge {

constexpr std::size_t kMostDescriptionBytes = 16 * kKiB;
constexpr std::size_t kMostSweepRows = 256;
constexpr std::size_t kMostKernelArguments = 64;
constexpr std::uint64_t kMostBufferBytes = 16 * kGiB;
constexpr std::uint64_t kMostWorkItems = std::uint64_t{1} << 36U;

// How an output is held against what is expected.
struct OutputCheck {
  double tolerance = 0;
  double absoluteTolerance = 0;
  bool unordered = false;
  bool partial = false;
  std::filesystem::path expect;  // empty where the reference says what is right
};

// A buffer or an image.
struct KernelMemory {
  enum class Role { Input, Scratch, Output };

  std::size_t line = 0;
  std::string name;        // for messages: "argument 1" or "buffer 'sums'"
  std::uint64_t seed = 0;  // of its random values
  Layout layout;
  std::uint64_t bytes = 0;
  std::optional<ImageShape> image;
  std::filesystem::path file;  // of its first contents, in place of its members' fills
  Role role = Role::Input;
  OutputCheck check;

  bool isOutput() const { return role == Role::Output; }
};

struct SamplerSettings {
  bool normalized = false;
  std::uint32_t address = 0;
  std::uint32_t filter = 0;
};

struct KernelArgument {
  enum class Kind { Buffer, Image, Null, Local, Value, Sampler };

  std::size_t line = 0;
  Kind kind = Kind::Value;
  std::optional<ElementType> type;  // of a value or a buffer's elements, unless they are structures
  std::size_t memory = 0;           // of a buffer or image: its index in KernelRow::memory
  std::uint64_t origin = 0;         // of a buffer, where the kernel gets only a part of it
  std::uint64_t bytes = 0;          // of that part or the whole, or of local memory
  std::vector<std::byte> value;
  SamplerSettings sampler;
};

struct KernelLaunch {
  std::size_t kernelLine = 0;
  std::size_t argumentsLine = 0;
  std::string kernel;
  std::vector<std::size_t> global;
  std::vector<std::size_t> local;   // empty where the driver chooses
  std::vector<std::size_t> offset;  // may be empty
  std::size_t repeat = 1;
  std::vector<KernelArgument> arguments;
  bool fitsSource = false;  // the source declares it plainly, and the arguments were held to that
};

// Launches in order, from a program that is built with these options.
struct LaunchSequence {
  std::vector<KernelLaunch> launches;
  std::string options;
};

// The description with one value for each parameter.
struct KernelRow {
  Parameters parameters;
  double work = 1;  // bytes, flops or items of the timed sequence
  std::vector<KernelMemory> memory;
  LaunchSequence timed;
  LaunchSequence reference;  // has no launches where files say what is right
};

// What the device's caches hold when a launch starts.
enum class CacheState { Warm, Cold };

struct KernelFile {
  std::filesystem::path path;
  std::string name;
  ProgramText program;
  std::vector<std::string> extensions;  // that the device must have
  CacheState cache = CacheState::Warm;
  std::string application;  // may be empty
  std::optional<double> share;
  Unit unit = units::kMicroseconds;
  std::vector<KernelRow> rows;

  // Itself, its sources and headers, and the files that fill its memory.
  std::set<std::filesystem::path> inputFiles() const;
  std::set<std::filesystem::path> expectFiles() const;
  // Of the contents of all those, wherever they lie. It reads them again.
  std::string hash() const;
};

// Whether the `expect` files are to be read, or to be written.
enum class ExpectFiles { Check, Record };

// These need no driver, and look into the files that the description names. They throw InputError,
// naming the file, the line and the cause.
KernelFile readKernelFile(const std::filesystem::path& path, ExpectFiles expectFiles);
KernelFile parseKernelFile(std::string_view text, const std::filesystem::path& path,
                           ExpectFiles expectFiles);

// Those that --kernels names: files, and folders that hold some.
std::vector<KernelFile> readKernelFiles(const std::vector<std::string>& paths,
                                        ExpectFiles expectFiles);

}  // namespace clgauge
