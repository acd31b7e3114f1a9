#include "user_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "bench/support/features.hpp"
#include "kernel_file/npy.hpp"
#include "side_outputs.hpp"
#include "user_program.hpp"

namespace clgauge {
namespace {

void requireAbilities(const DeviceFacts& facts, const KernelFile& file, const KernelRow& row) {
  for (const std::string& extension : file.extensions) {
    if (!facts.hasExtension(extension)) throw Unsupported("the device has no " + extension);
  }
  for (const KernelLaunch& launch : row.timed.launches) {
    std::uint64_t localBytes = 0;
    for (const KernelArgument& argument : launch.arguments) {
      if (argument.kind == KernelArgument::Kind::Local) localBytes += argument.bytes;
      if (argument.type && argument.type->scalar->name == "double") requireFp64(facts);
    }
    if (localBytes <= facts.localMemory) continue;
    throw Unsupported(fmt::format("needs {} of local memory, and the device has {}",
                                  formatByteSize(localBytes), formatByteSize(facts.localMemory)));
  }
}

LaunchedContents contentsOf(const CheckedMemory& output) {
  return {output.first(), output.accepted()};
}

}  // namespace

UserProblem::UserProblem(DeviceAccess& device, const UserKernel& user, const KernelRow& row)
    : device_(device), user_(user), row_(row) {
  requireAbilities(device.facts(), user.file, row);
  memory_.reserve(row.memory.size());
  std::size_t largest = 0;
  for (const KernelMemory& each : row.memory) {
    CheckedMemory& taken = memory_.emplace_back(device, each);
    largest = std::max(largest, taken.onDevice().wholeBytes());
    if (each.isOutput()) outputs_.push_back(&taken);
  }
  staging_ = hostBytes(device, largest);
}

BoundLaunches UserProblem::bind(const LaunchSequence& sequence, std::vector<cl::Kernel> kernels) {
  return {device_, user_.file, sequence, std::move(kernels), memory_};
}

// Rows may share an `expect` file. The first writes it, and the rest are held to it.
bool UserProblem::isToBeRecorded(const KernelMemory& output) const {
  return user_.settings.record && !output.check.expect.empty() &&
         !std::filesystem::exists(output.check.expect);
}

void UserProblem::setUp(BoundLaunches& timed) {
  for (CheckedMemory& each : memory_) each.fill(staging_);
  std::vector<CheckedMemory*> fromLaunch;
  for (CheckedMemory* output : outputs_) {
    const KernelMemory& description = output->description();
    if (description.check.expect.empty() || isToBeRecorded(description)) {
      fromLaunch.push_back(output);
    } else {
      readNpy(description.check.expect, output->wanted());
    }
  }
  if (!fromLaunch.empty()) learnFromLaunch(timed, fromLaunch);
}

// With no reference, what is recorded is what the kernel itself gives.
void UserProblem::learnFromLaunch(BoundLaunches& timed,
                                  const std::vector<CheckedMemory*>& outputs) {
  const LaunchSequence& reference = row_.reference;
  const bool hasReference = !reference.launches.empty();
  if (hasReference) {
    BoundLaunches launches =
        bind(reference, UserProgram(device_, user_, row_, reference).kernels());
    DeviceContext::wait(launches.enqueue());
  } else {
    DeviceContext::wait(timed.enqueue());
  }
  for (CheckedMemory& each : memory_) {
    const ByteView got = each.read(hasReference ? "the reference" : "the kernel");
    if (std::ranges::count(outputs, &each) > 0) {
      std::memcpy(each.wanted().data(), got.data(), got.size());
    }
    each.restore();
  }
}

// An input needs none: every check shows that it is unchanged.
void UserProblem::reset() {
  for (CheckedMemory& each : memory_) {
    if (each.description().role != KernelMemory::Role::Input) each.restore();
  }
}

void UserProblem::check(BoundLaunches& timed) {
  for (CheckedMemory& each : memory_) each.check();
  if (std::exchange(checkedOnce_, true)) return;
  requireEvidence(timed);
  shareOutputs();
  for (CheckedMemory* output : outputs_) {
    const KernelMemory& description = output->description();
    if (!isToBeRecorded(description)) continue;
    writeNpy(description.check.expect, *description.layout.fileType, output->wanted());
  }
}

void UserProblem::requireEvidence(BoundLaunches& timed) {
  if (std::ranges::none_of(outputs_, [](CheckedMemory* output) {
        return firstDifference(output->description(), output->first(), output->wanted())
            .has_value();
      })) {
    throw WrongResult(
        "the expected outputs are what they hold before a launch, so a kernel that does nothing "
        "would pass. An output that the kernel also reads needs a 'fill'");
  }
  std::vector<Coverage> coverage;
  for (const CheckedMemory* output : outputs_) {
    coverage.push_back(coverageOf(output->description(), contentsOf(*output), contentsOf(*output)));
  }
  coverage = probedCoverage(timed, coverage);
  for (std::size_t at = 0; at < outputs_.size(); ++at) {
    if (const auto shortfall = coverage[at].shortfallOf(outputs_[at]->description())) {
      throw WrongResult(*shortfall);
    }
  }
  if (std::ranges::all_of(coverage, [](const Coverage& each) { return each.finite == 0; })) {
    throw WrongResult("the outputs prove nothing: the kernel writes no finite value");
  }
}

// A value that the launch left as it was may still have been written, as a 0 over a fill of 0.
// Where that decides, one more launch starts from other values.
std::vector<Coverage> UserProblem::probedCoverage(BoundLaunches& timed,
                                                  const std::vector<Coverage>& plain) {
  std::map<std::size_t, std::vector<std::byte>> altered;
  for (std::size_t at = 0; at < outputs_.size(); ++at) {
    const KernelMemory& output = outputs_[at]->description();
    if (plain[at].unwritten == 0 || !plain[at].shortfallOf(output)) continue;
    altered[at] = withUnchangedAltered(output, contentsOf(*outputs_[at]));
  }
  if (altered.empty()) return plain;
  reset();
  for (const auto& [at, contents] : altered) outputs_[at]->replace(contents);
  DeviceContext::wait(timed.enqueue());
  std::vector<Coverage> coverage = plain;
  for (const auto& [at, contents] : altered) {
    CheckedMemory& output = *outputs_[at];
    coverage[at] = coverageOf(output.description(), contentsOf(output), {contents, output.read()});
  }
  for (CheckedMemory& each : memory_) each.restore();
  return coverage;
}

// A file of expected values already holds both sides to one answer.
void UserProblem::shareOutputs() {
  for (const CheckedMemory* output : outputs_) {
    const KernelMemory& description = output->description();
    if (!description.check.expect.empty()) continue;
    shareWithOtherSide(user_, row_, description, output->accepted(), staging_);
  }
}

}  // namespace clgauge
