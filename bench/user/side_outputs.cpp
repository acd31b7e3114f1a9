#include "side_outputs.hpp"

#include <fmt/format.h>

#include "kernel_file/npy.hpp"
#include "metric/expect.hpp"

namespace clgauge {
namespace {

// The rows of a sweep mostly give the same bytes, which are then on the disk only once.
void saveOutput(const std::filesystem::path& link, const KernelMemory& output, ByteView contents) {
  const std::string_view bytes(reinterpret_cast<const char*>(contents.data()), contents.size());
  const std::string name = fmt::format("{:016x}.npy", std::hash<std::string_view>()(bytes));
  const std::filesystem::path file = link.parent_path() / name;
  if (!std::filesystem::exists(file)) writeNpy(file, *output.layout.fileType, contents);
  std::filesystem::create_symlink(name, link);
}

}  // namespace

void shareWithOtherSide(const UserKernel& user, const KernelRow& row, const KernelMemory& output,
                        ByteView contents, std::span<std::byte> room) {
  const UserKernels& settings = user.settings;
  if (settings.saveOutputsIn.empty() && settings.matchOutputsIn.empty()) return;
  const std::string name = fmt::format("{}-{}-{}", user.hash(), &row - user.file.rows.data(),
                                       &output - row.memory.data());
  const auto link = std::filesystem::path(settings.saveOutputsIn + settings.matchOutputsIn) / name;
  if (!std::filesystem::exists(link)) {
    if (!settings.saveOutputsIn.empty()) saveOutput(link, output, contents);
    return;
  }
  if (settings.matchOutputsIn.empty()) return;
  const auto ofBase = room.first(contents.size());
  readNpy(link, ofBase);
  const auto difference = firstDifference(output, contents, ofBase);
  if (!difference) return;
  throw WrongResult(fmt::format(
      "{} as on the base side; it may be off by {:.2g}. Each side agrees with its own reference",
      difference->textFor(output), allowedError(output, difference->scalar, difference->wanted)));
}

}  // namespace clgauge
