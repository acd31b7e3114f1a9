#include "capture/capture.hpp"

#include <limits>

#include "capture/study.hpp"
#include "cli/command.hpp"
#include "common/units.hpp"

namespace clgauge {
namespace {

ExitCode captureApplication(const Arguments& arguments) {
  const std::uint64_t maxBytes = parseByteSize(arguments.text("max_size")).value_or(0);
  if (maxBytes < 64 * kKiB)
    arguments.reject("max_size", "a size of at least 64K, such as 512M or 2GiB");
  const int most = std::numeric_limits<int>::max();
  return capture(
      {.command = arguments.operands(),
       .folder = arguments.text("out"),
       .top = static_cast<std::size_t>(arguments.wholeNumber("top", 1, most)),
       .kernelPattern = arguments.text("kernel"),
       .maxBytes = maxBytes,
       .saveFrom = static_cast<std::uint64_t>(
           arguments.given("save_from") ? arguments.wholeNumber("save_from", 1, most) : 0)});
}

const CommandRegistration captureRegistration({
    .name = "capture",
    .summary =
        "Turn an application's costliest kernels into kernel files. It runs the application "
        "once, and keeps the files that verify. Exits as the application did if that failed, "
        "and with 4 if no kernel was captured.",
    .operands = {"-- PROGRAM ARG...", 1, Operands::kAny},
    .flags =
        {{"out", "FOLDER", "Where to write. It must be new or empty, or hold an unedited capture.",
          "captured"},
         {"top", "N", "How many kernels to write, costliest first.", "10"},
         {"kernel", "REGEX", "Save only the kernels whose names match. All are still timed."},
         {"max_size", "SIZE", "The most disk space that the folder takes, at any time.", "2GiB"},
         {"save_from", "N",
          "Save every launch of a kernel from its Nth on. This is slow, and catches the one that "
          "crashes."}},
    .examples = {"capture --out=blur -- ./blur photo.png",
                 "capture --top=3 --kernel=^gemm -- python3 train.py"},
    .run = captureApplication,
    .group = CommandGroup::Comparing,
});

const CommandRegistration studyRegistration({
    .name = "study",
    .summary = "Replay a launch that capture saved, and write its kernel file",
    .operands = {"FOLDER", 1, 1},
    .run =
        [](const Arguments& arguments) {
          serveStudy(arguments.operands().front());
          return ExitCode::Done;
        },
    .hidden = true,
});

}  // namespace
}  // namespace clgauge
