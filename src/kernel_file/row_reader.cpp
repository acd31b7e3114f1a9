#include "kernel_file/row_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "kernel_file/argument_reader.hpp"
#include "kernel_file/build_options.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostLaunchEntries = 64;
constexpr std::size_t kMostLaunches = 10000;

const std::vector<std::string> kLaunchKeys = {"kernel", "global", "local",
                                              "offset", "repeat", "args"};

std::vector<std::size_t> sizesOf(const Field& list) {
  std::vector<std::size_t> sizes;
  double items = 1;
  for (const Field& size : list.elements(3)) {
    sizes.push_back(size.count(kMostWorkItems));
    items *= static_cast<double>(sizes.back());
  }
  if (items > kMostWorkItems) list.reject(fmt::format("more than {} work-items", kMostWorkItems));
  return sizes;
}

void requireWholeGroups(const KernelLaunch& launch, const std::string& options,
                        const Field& local) {
  if (launch.local.size() != launch.global.size()) {
    local.reject("'local' and 'global' must have as many dimensions as each other");
  }
  const bool lastGroupMayBeSmaller =
      containsIgnoringCase(options, "-cl-std=CL2") || containsIgnoringCase(options, "-cl-std=CL3");
  for (std::size_t i = 0; i < launch.local.size(); ++i) {
    if (lastGroupMayBeSmaller || launch.global[i] % launch.local[i] == 0) continue;
    local.reject(fmt::format("the local size {} does not divide the global size {}",
                             launch.local[i], launch.global[i]));
  }
}

std::set<std::size_t> memoryTakenBy(const LaunchSequence& sequence) {
  std::set<std::size_t> taken;
  for (const KernelLaunch& launch : sequence.launches) {
    for (const KernelArgument& argument : launch.arguments) {
      using enum KernelArgument::Kind;
      if (argument.kind == Buffer || argument.kind == Image) taken.insert(argument.memory);
    }
  }
  return taken;
}

class RowReader {
 public:
  RowReader(const Field& description, const DataFiles& files)
      : description_(description),
        folder_(files.folder),
        row_{description.parameters()},
        arguments_(description, files, row_.memory) {}

  KernelRow read() {
    takeOptions();
    if (description_.has("launch")) {
      forbid(kLaunchKeys, "belongs in a [[launch]]");
      forbid({"reference", "reference_global"}, "is for one kernel; write [[reference_launch]]");
      takeLaunches("launch", row_.timed);
    } else {
      row_.timed.launches = {launchOf(description_, row_.timed.options, "")};
    }
    takeReference();
    requireCheckedOutputs();
    return row_;
  }

 private:
  void forbid(const std::vector<std::string>& keys, std::string_view why) const {
    for (const std::string& key : keys) {
      if (description_.has(key)) description_[key].reject(fmt::format("'{}' {}", key, why));
    }
  }

  std::string optionsOf(const std::string& key) const {
    if (!description_.has(key)) return {};
    return withFoldersBeside(printable(description_[key].text()), folder_);
  }

  void takeOptions() {
    std::string macros;
    for (const auto& [name, value] : row_.parameters)
      macros += fmt::format("-D{}={} ", name, value);
    row_.timed.options = trimmed(macros + optionsOf("options"));
    row_.reference.options =
        description_.has("reference_options")
            ? referenceOptions(row_.timed.options, optionsOf("reference_options"))
            : row_.timed.options;
  }

  KernelLaunch launchOf(const Field& entry, const std::string& options, const std::string& owner) {
    KernelLaunch launch{.kernel = entry["kernel"].word(), .global = sizesOf(entry["global"])};
    if (entry.has("local")) {
      launch.local = sizesOf(entry["local"]);
      requireWholeGroups(launch, options, entry["local"]);
    }
    if (entry.has("offset")) {
      const std::size_t axes = launch.global.size();
      for (const Field& offset : entry["offset"].elements(axes, axes)) {
        launch.offset.push_back(offset.count(kMostWorkItems, 0));
      }
    }
    if (entry.has("repeat")) launch.repeat = entry["repeat"].count(kMostLaunches);
    launch.kernelLine = entry["kernel"].line();
    launch.argumentsLine = entry["args"].line();
    launch.arguments = arguments_.read(entry["args"], owner);
    return launch;
  }

  void takeLaunches(const std::string& key, LaunchSequence& sequence) {
    std::size_t launches = 0;
    for (const Field& entry : description_[key].elements(kMostLaunchEntries)) {
      entry.requireOnly(fmt::format("a [[{}]]", key), kLaunchKeys);
      const std::string owner = fmt::format(" of {} {}", key, sequence.launches.size() + 1);
      sequence.launches.push_back(launchOf(entry, sequence.options, owner));
      launches += sequence.launches.back().repeat;
      if (launches > kMostLaunches) {
        entry.reject(fmt::format("a row has at most {} launches, repeats included", kMostLaunches));
      }
    }
  }

  // Unless it has launches of its own, the reference is launched as the timed kernels are.
  void takeReference() {
    std::vector<KernelLaunch>& launches = row_.reference.launches;
    if (description_.has("reference_launch")) {
      forbid({"reference", "reference_global"}, "and [[reference_launch]] exclude each other");
      takeLaunches("reference_launch", row_.reference);
    } else if (description_.has("reference") || description_.has("reference_options")) {
      launches = row_.timed.launches;
    } else {
      return forbid({"reference_global"}, "needs 'reference'");
    }
    KernelLaunch& first = launches.front();
    if (description_.has("reference")) {
      first.kernel = description_["reference"].word();
      first.kernelLine = description_["reference"].line();
    }
    if (description_.has("reference_global")) {
      first.global = sizesOf(description_["reference_global"]);
      first.local.clear();
      if (first.offset.size() != first.global.size()) first.offset.clear();
    }
    if (std::ranges::equal(launches, row_.timed.launches, {}, &KernelLaunch::kernel,
                           &KernelLaunch::kernel) &&
        areSameOptions(row_.reference.options, row_.timed.options)) {
      rejectLine(first.kernelLine,
                 "a kernel cannot be its own reference; name another, build it with other "
                 "'reference_options', or give each output an 'expect'");
    }
  }

  void requireCheckedOutputs() const {
    constexpr std::string_view kTwoWays =
        R"(either name a kernel with the same arguments, as in reference = "plain", )"
        R"(or give each output expect = "y.npy", which --record writes)";
    const std::set<std::size_t> timed = memoryTakenBy(row_.timed);
    const std::set<std::size_t> ofReference = memoryTakenBy(row_.reference);
    std::set<std::filesystem::path> files;
    for (const KernelMemory& memory : row_.memory) files.insert(memory.file);
    for (std::size_t index = 0; index < row_.memory.size(); ++index) {
      const KernelMemory& memory = row_.memory[index];
      if (!timed.contains(index) && (memory.isOutput() || !ofReference.contains(index))) {
        rejectLine(memory.line, "no timed launch takes {}", memory.name);
      }
      if (!memory.isOutput()) continue;
      if (memory.check.expect.empty() && !ofReference.contains(index)) {
        rejectLine(memory.line, "nothing checks this output; {}",
                   ofReference.empty() ? kTwoWays : "name it in [buffers], for the reference too");
      }
      if (!memory.check.expect.empty() && !files.insert(memory.check.expect).second) {
        rejectLine(memory.line, "'expect' names a file that is an input, or another output's");
      }
    }
    if (std::ranges::any_of(row_.memory, &KernelMemory::isOutput)) return;
    rejectLine(row_.timed.launches.back().argumentsLine,
               "nothing checks this kernel; give the buffers that it writes output = true, and {}",
               kTwoWays);
  }

  const Field& description_;
  std::filesystem::path folder_;
  KernelRow row_;
  ArgumentReader arguments_;
};

}  // namespace

KernelRow readRow(const Field& description, const DataFiles& files) {
  return RowReader(description, files).read();
}

}  // namespace clgauge
