#include "capture/study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "capture/capture_folder.hpp"
#include "capture/description.hpp"
#include "capture/outcome.hpp"
#include "capture/source_traits.hpp"
#include "common/text.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;
using Results = std::vector<std::string>;  // for each memory; empty unless it may be written
using Fit = Spread::Fit;

// As a kernel file fills an output that has no contents.
std::string poisonOf(const ScalarType& type, std::size_t bytes) {
  std::string poison(bytes, '\xA5');
  if (!type.isReal()) return poison;
  type.store(reinterpret_cast<std::byte*>(poison.data()), NAN);
  for (std::size_t at = type.bytes; at < bytes; ++at) poison[at] = poison[at - type.bytes];
  return poison;
}

// Whether over a fifth of an output shows nothing of the launch.
bool isPartial(const StudiedMemory& memory) {
  const ScalarType& type = *memory.type.scalar;
  std::size_t idle = 0;
  for (std::size_t at = 0; at < memory.expected.size(); at += type.bytes) {
    const auto* value = reinterpret_cast<const std::byte*>(&memory.expected[at]);
    if (std::memcmp(value, &memory.before[at], type.bytes) == 0 ||
        !std::isfinite(type.load(value))) {
      idle += type.bytes;
    }
  }
  return 5 * idle > memory.expected.size();
}

class Study {
 public:
  explicit Study(const StudyRequest& request)
      : request_(request),
        launch_{readRecordedLaunch(request.launchFolder), request.options},
        folder_(fs::path(request.kernelFile).replace_extension()),
        replay_(launch_.record, folder_),
        source_(traitsOfSource(folder_, request.options)) {}

  StudyAnswer run() {
    const WallClock clock;
    if (request_.mayLaunch) loosenLanguageVersion();
    if (!trial(
            "build", [&] { kernel_ = replay_.build("", launch_.options); }, true)) {
      throw Skipped(SkipCode::NoReplay, "the driver crashed or hung as it built the saved source");
    }
    launch_.signature = replay_.signatureOf(kernel_);
    loadMemories();
    noteExtensions();
    if (request_.mayLaunch) {
      replayOnce();
      // Time for a build and a launch, on a machine that has become busier.
      patienceSeconds_ = 20 + 10 * static_cast<unsigned>(clock.seconds());
      findHiddenOutputs();
      for (std::size_t index = 0; index < memories().size(); ++index) dropUnreadContents(index);
      deriveTolerances();
    } else {
      for (StudiedMemory& memory : memories()) {
        memory.isOutput = memory.isPartial = memory.mayBeWritten;
        memory.tolerance = Spread(memory.type, memory.before).tolerance(Spread::Precision::Relaxed);
      }
    }
    writeKernelFile(launch_, request_);
    return {replay_.facts().selector(), replay_.facts().isCpu(), notes_};
  }

 private:
  std::vector<StudiedMemory>& memories() { return launch_.memories; }

  // False if the trial ended an earlier process, or if the driver refuses it and it isn't needed.
  template <typename Action>
  bool trial(const std::string& name, Action action, bool isNeeded = false) {
    const fs::path mark = fs::path(request_.launchFolder) / ("trying-" + name);
    if (fs::exists(mark)) return false;
    replaceFile(mark, "");
    alarm(patienceSeconds_);
    try {
      action();
    } catch (const BuildError&) {
      if (isNeeded) throw;
      return false;
    } catch (const cl::Error&) {
      if (isNeeded) throw;
      _exit(EXIT_FAILURE);  // a GPU's context is of no use after a fault
    }
    alarm(0);
    return fs::remove(mark);
  }

  // `changed` has other contents for some memories.
  Results launchWith(cl::Kernel& kernel, const std::map<std::size_t, std::string>& changed = {}) {
    std::vector<std::string_view> contents;
    std::vector<bool> wanted;
    for (const StudiedMemory& memory : memories()) {
      const auto other = changed.find(contents.size());
      contents.emplace_back(other == changed.end() ? memory.before : other->second);
      wanted.push_back(memory.mayBeWritten);
    }
    return replay_.run(kernel, launch_.signature, contents, wanted);
  }

  // Drivers refuse versions of OpenCL C that they could well compile: CL2.0, which the C++ bindings
  // add unasked, and on PoCL 7.1 even CL1.2. A program that is valid 1.2 needs no such option.
  void loosenLanguageVersion() {
    std::vector<std::string> options = splitOptions(launch_.options);
    const auto version =
        std::ranges::find_if(options, [](auto& each) { return each.starts_with("-cl-std=CL"); });
    if (version == options.end() || source_.isSpirv || source_.asksLanguageVersion) return;
    const RecordedLaunch& record = launch_.record;
    for (std::size_t axis = 0; axis < record.dimensions; ++axis) {
      if (record.local[axis] != 0 && record.global[axis] % record.local[axis] != 0) return;
    }
    const auto buildsWith = [&](const std::string& option) {
      *version = option;
      return trial("version" + option,
                   [&] { replay_.build("", fmt::to_string(fmt::join(options, " "))); });
    };
    const bool isOld = version->starts_with("-cl-std=CL1.");
    if (((isOld || buildsWith("-cl-std=CL1.2")) && buildsWith("")) ||
        (!isOld && buildsWith("-cl-std=CL3.0"))) {
      launch_.options = trimmed(fmt::to_string(fmt::join(options, " ")));
    }
  }

  void loadMemories() {
    const fs::path folder = request_.launchFolder;
    for (const MemoryRecord& record : launch_.record.memoryRecords) {
      const std::size_t index = memories().size();
      StudiedMemory& memory = memories().emplace_back();
      memory.before = readBytes(folder / beforeFile(index));
      if (request_.finished && fs::exists(folder / afterFile(index))) {
        memory.expected = readBytes(folder / afterFile(index));
        memory.isOutput = memory.mayBeWritten = true;
      }
      if (record.imageKind != 0) memory.declaredType = {channelFormatOf(record).storage};
      memory.isTypeKnown = record.imageKind != 0;
    }
    for (std::size_t place = 0; place < launch_.signature.size(); ++place) {
      const RecordedArgument& argument = launch_.record.argumentRecords[place];
      const Declared& declared = launch_.signature[place];
      if (argument.kind == ArgumentRecord::Kind::Memory) {
        learnFrom(declared, place, argument.memory);
      } else if (declared.space == Declared::Space::Memory &&
                 argument.value.find_first_not_of('\0') != std::string::npos) {
        throw Skipped(
            SkipCode::NoReplay,
            fmt::format("its argument {} is memory of a kind that can't be saved", declared.name));
      }
    }
    for (StudiedMemory& memory : memories()) guessType(memory);
  }

  void learnFrom(const Declared& declared, std::size_t place, std::size_t index) {
    StudiedMemory& memory = memories()[index];
    if (memory.name.empty()) memory.name = fmt::format("{}-{}", place, safeName(declared.name));
    // Not by the buffer's flags: applications write to those that they made read-only.
    memory.mayBeWritten = memory.mayBeWritten || !declared.isReadOnly;
    if (memory.isTypeKnown) return;
    const auto type = ElementType::named(declared.type);
    memory.isTypeKnown = type && type->scalar->bytes > 1;
    if (!type) {
      memory.declaredType = *ElementType::named(memory.before.size() % 4 == 0 ? "uint" : "uchar");
    } else {
      memory.declaredType =
          memory.before.size() % type->bytes() == 0 ? *type : ElementType{type->scalar};
    }
    // No kernel can reach a part of an element.
    const std::size_t element = memory.declaredType.bytes();
    if (const std::size_t rest = memory.before.size() % element; rest != 0) {
      const std::size_t bytes = memory.before.size() + element - rest;
      memory.before.resize(bytes);
      if (memory.isOutput) memory.expected.resize(bytes);
    }
  }

  // What the kernel wrote tells more than what was there, which may be left from another use.
  static ElementType likelyTypeOf(const StudiedMemory& memory, std::string_view values,
                                  std::string_view unwritten = {}) {
    const ScalarType* real = memory.isTypeKnown ? nullptr : realTypeOf(values, unwritten);
    return real == nullptr ? memory.declaredType : ElementType{real};
  }

  static void guessType(StudiedMemory& memory) {
    memory.type = memory.isOutput ? likelyTypeOf(memory, memory.expected, memory.before)
                                  : likelyTypeOf(memory, memory.before);
  }

  void noteExtensions() {
    std::set<std::string> needed = source_.extensions;
    for (const Declared& declared : launch_.signature) {
      if (declared.type.starts_with("double")) needed.insert("cl_khr_fp64");
    }
    // No extension stands for a vendor's assembly, so one that only its drivers have is asked for.
    for (const char* vendors : {"cl_nv_compiler_options", "cl_amd_device_attribute_query"}) {
      if (source_.hasAssembly && replay_.facts().hasExtension(vendors) &&
          !trial("assembly", [&] { replay_.build(kWithoutAssembly, launch_.options); })) {
        needed.insert(vendors);
      }
    }
    for (const std::string& extension : needed) {
      if (replay_.facts().hasExtension(extension)) launch_.extensions.push_back(extension);
    }
  }

  void replayOnce() {
    Results results;
    if (!trial(
            "replay", [&] { results = launchWith(kernel_); }, true)) {
      throw Skipped(SkipCode::NoReplay, "its replay crashed or hung");
    }
    const RecordedLaunch& record = launch_.record;
    for (std::size_t index = 0; index < results.size(); ++index) {
      StudiedMemory& memory = memories()[index];
      const bool wasRead =
          request_.finished && record.hasOutputs && !record.memoryRecords[index].readOnly;
      if (wasRead || !memory.mayBeWritten || results[index] == memory.before) continue;
      memory.isOutput = true;
      memory.expected = std::move(results[index]);
      guessType(memory);
      notes_ = {"its outputs are those of a replay, since the application's were not saved"};
    }
  }

  // A launch that repeats the last one writes what is already there. It shows once every element is
  // off by its lowest bit, which leaves an index or a count nearly right.
  void findHiddenOutputs() {
    std::map<std::size_t, std::string> changed;
    for (std::size_t index = 0; index < memories().size(); ++index) {
      const StudiedMemory& memory = memories()[index];
      if (memory.isOutput || !memory.mayBeWritten) continue;
      std::string& bytes = changed[index] = memory.before;
      for (std::size_t at = 0; at < bytes.size(); at += memory.type.scalar->bytes) bytes[at] ^= 1;
    }
    Results results;
    if (changed.empty() || !trial("flipped", [&] { results = launchWith(kernel_, changed); }))
      return;
    for (const auto& [index, bytes] : changed) {
      StudiedMemory& memory = memories()[index];
      memory.isOutput = memory.mayBeWritten = results[index] != bytes;
      if (memory.isOutput) memory.expected = memory.before;
    }
  }

  // An output that the kernel only writes starts as poison. Then every element that a driver leaves
  // out shows, and the application's old or uninitialised data is not kept.
  void dropUnreadContents(std::size_t index, bool mayRetype = true) {
    StudiedMemory& memory = memories()[index];
    if (!memory.isOutput) return;
    const std::string poison = poisonOf(*memory.type.scalar, memory.before.size());
    Results results;
    const auto name = fmt::format("poisoned-{}-{}", index, memory.type.name());
    if (!trial(name, [&] { results = launchWith(kernel_, {{index, poison}}); })) return;
    if (results[index] == poison) return;

    // Padding within a structure is less than a word.
    const std::size_t step = memory.type.scalar->isReal() ? memory.type.scalar->bytes : 1;
    std::string expected = memory.expected;
    for (std::size_t at = 0; at < poison.size(); at += step) {
      const auto isSame = [&](const std::string& one, const std::string& other) {
        return std::memcmp(&one[at], &other[at], step) == 0;
      };
      if (isSame(results[index], poison) && isSame(expected, memory.before)) {
        std::memcpy(&expected[at], &poison[at], step);
      }
    }
    const ElementType type = likelyTypeOf(memory, expected, poison);
    if (mayRetype && type.scalar != memory.type.scalar) {
      memory.type = type;
      return dropUnreadContents(index, false);
    }
    for (std::size_t other = 0; other < results.size(); ++other) {
      const StudiedMemory& output = memories()[other];
      if (!output.mayBeWritten) continue;
      const std::string& wanted = other == index    ? expected
                                  : output.isOutput ? output.expected
                                                    : output.before;
      if (Spread(output.type, wanted).fitOf(results[other]) == Fit::Far) return;
    }
    memory.before = poison;
    memory.expected = std::move(expected);
    memory.startsAsPoison = true;
  }

  // The name of an output that is far from what is expected, if any is.
  std::optional<std::string> addToSpreads(const Results& results, bool mayReorder) {
    std::optional<std::string> far;
    for (auto& [index, spread] : spreads_) {
      if (spread.add(results[index], mayReorder) == Fit::Far) far = memories()[index].name;
    }
    return far;
  }

  std::optional<Results> resultsOfBuild(const std::string& name, const std::string& prefix,
                                        const std::string& options) {
    Results results;
    const auto action = [&] {
      cl::Kernel kernel = replay_.build(prefix, launch_.options + " " + options);
      results = launchWith(kernel);
    };
    return trial(name, action) ? std::optional(std::move(results)) : std::nullopt;
  }

  void requireRepeatable() {
    const Results first = launchWith(kernel_);
    const Results second = launchWith(kernel_);
    auto far = addToSpreads(first, true);
    if (!far) far = addToSpreads(second, true);
    if (!far) return;
    if (first != second) {
      throw Skipped(SkipCode::NotRepeatable,
                    fmt::format("argument {} gets other values in every launch", *far));
    }
    throw Skipped(
        SkipCode::NotVerified,
        fmt::format("a replay gives argument {} other values than the application got", *far));
  }

  void tryOtherRounding() {
    std::map<std::size_t, std::string> changed;
    for (std::size_t index = 0; index < memories().size(); ++index) {
      const StudiedMemory& memory = memories()[index];
      if (memory.type.scalar->isReal() && !memory.startsAsPoison) {
        changed[index] = nudged(memory.before, *memory.type.scalar);
      }
    }
    if (!changed.empty())
      trial("nudged", [&] { addToSpreads(launchWith(kernel_, changed), false); });
    if (const auto results = resultsOfBuild("relaxed", "", "-cl-fast-relaxed-math")) {
      addToSpreads(*results, false);
    }
  }

  // A GPU interpolates between pixels with weights of 8 bits.
  bool filtersImages() {
    const RecordedLaunch& record = launch_.record;
    if (std::ranges::none_of(record.memoryRecords, &MemoryRecord::imageKind)) return false;
    for (const RecordedArgument& argument : record.argumentRecords) {
      if (argument.sampler.filterMode == CL_FILTER_LINEAR) return true;
    }
    const auto nearest =
        source_.namesLinearFilter ? resultsOfBuild("nearest", kNearestFilter, "") : std::nullopt;
    return nearest && *nearest != launchWith(kernel_);
  }

  void deriveTolerances() {
    bool mayBeRounded = false;
    bool showsLaunch = false;
    for (std::size_t index = 0; index < memories().size(); ++index) {
      StudiedMemory& memory = memories()[index];
      if (!memory.isOutput) continue;
      spreads_.try_emplace(index, memory.type, memory.expected);
      memory.isPartial = isPartial(memory);
      mayBeRounded = mayBeRounded || memory.type.scalar->isReal() ||
                     (source_.hasReals && memory.type.scalar->bytes <= 2);
      showsLaunch = showsLaunch || memory.expected != memory.before;
    }
    if (!showsLaunch) {
      throw Skipped(SkipCode::NoOutput,
                    "its launch changes no memory, so nothing would show that it ran");
    }
    trial(
        "repeated", [&] { requireRepeatable(); }, true);

    if (!source_.isSpirv && (mayBeRounded || source_.hasAtomics)) {
      const auto results = resultsOfBuild("rearranged", rearrangement(source_), "");
      if (const auto far = results ? addToSpreads(*results, source_.hasAtomics) : std::nullopt) {
        notes_.push_back(
            fmt::format("argument {} depends on rounding or on the work-items' order, so another "
                        "driver may fail it",
                        *far));
      }
    }
    if (mayBeRounded) tryOtherRounding();

    using Precision = Spread::Precision;
    const Precision precision = filtersImages()     ? Precision::Coarse
                                : source_.isRelaxed ? Precision::Relaxed
                                                    : Precision::Full;
    for (const auto& [index, spread] : spreads_) {
      // OpenCL lets a driver round either way as it stores a real in a normalized image.
      const MemoryRecord& record = launch_.record.memoryRecords[index];
      const bool isNormalized = record.imageKind != 0 && channelFormatOf(record).isNormalized();
      memories()[index].tolerance = spread.tolerance(isNormalized ? Precision::Coarse : precision);
    }
    narrowToShowTheLaunch();
  }

  // One step of a long simulation can move its state by less than the tolerance. A launch that did
  // nothing would then pass.
  void narrowToShowTheLaunch() {
    double step = 0;
    for (const auto& [index, spread] : spreads_) {
      const StudiedMemory& memory = memories()[index];
      step = std::max(step, spread.tolerancesFrom(memory.before, memory.tolerance));
    }
    if (step > 1) return;
    for (StudiedMemory& memory : memories()) memory.tolerance = scaled(memory.tolerance, step / 2);
    notes_.emplace_back(
        "a launch changes its outputs so little that they have a narrow tolerance, which another "
        "driver may fail");
  }

  const StudyRequest& request_;
  StudiedLaunch launch_;
  fs::path folder_;
  Replay replay_;
  SourceTraits source_;
  cl::Kernel kernel_;
  unsigned patienceSeconds_ = 1800;
  std::map<std::size_t, Spread> spreads_;  // of the outputs
  std::vector<std::string> notes_;
};

// A compiler's log can be pages long, and its first error says most.
std::string briefly(const std::string& message) {
  constexpr std::size_t kMostBytes = 300;
  for (const std::string& line : split(message, '\n')) {
    if (line.find("error") != std::string::npos) return printable(line.substr(0, kMostBytes));
  }
  return printable(message.substr(0, kMostBytes));
}

}  // namespace

void serveStudy(const fs::path& launchFolder) {
  const StudyRequest request = nlohmann::json::parse(readBytes(launchFolder / kStudyRequestFile));
  StudyAnswer answer;
  const auto skip = [&](SkipCode code, const std::string& reason) {
    answer = {.skipCode = static_cast<int>(code), .reason = briefly(reason)};
  };
  try {
    answer = Study(request).run();
  } catch (const Skipped& skipped) {
    skip(skipped.code, skipped.what());
  } catch (const BuildError& error) {
    skip(SkipCode::NoReplay, "the saved source doesn't build: " + briefly(error.what()));
  } catch (const std::system_error& error) {
    skip(SkipCode::CannotWrite, error.code().message());
  } catch (const std::exception& error) {
    skip(SkipCode::NoReplay, "it can't be replayed: " + describe(error));
  }
  try {
    replaceFile(launchFolder / kStudyAnswerFile, nlohmann::json(answer).dump());
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
}

}  // namespace clgauge
