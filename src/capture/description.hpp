#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/replay.hpp"
#include "capture/study.hpp"
#include "capture/tolerance.hpp"
#include "kernel_file/image_format.hpp"

namespace clgauge {

// A buffer or an image, as the kernel file will have it.
struct StudiedMemory {
  std::string name;
  ElementType declaredType;  // integers, where the kernel declares a type of its own
  bool isTypeKnown = false;  // otherwise it may hold reals all the same
  ElementType type;
  bool mayBeWritten = false;
  std::string before;
  bool startsAsPoison = false;  // the kernel doesn't read it, so `before` is not the application's
  bool isOutput = false;
  std::string expected;  // of an output; empty if the launch never finished
  bool isPartial = false;
  Allowance tolerance;
};

struct StudiedLaunch {
  RecordedLaunch record;
  std::string options;
  std::vector<Declared> signature;
  std::vector<StudiedMemory> memories;
  std::vector<std::string> extensions;
};

// `text` as the name of a file, a row or a key: letters, digits and underscores, and not too many.
std::string safeName(std::string_view text);

// Throws Skipped for a format that kernel files lack.
const ChannelFormat& channelFormatOf(const MemoryRecord& image);

// Writes the kernel file and its data. Throws Skipped if the format can't describe the launch.
void writeKernelFile(const StudiedLaunch& launch, const StudyRequest& request);

}  // namespace clgauge
