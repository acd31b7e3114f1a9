#include "kernel_file/kernel_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/text.hpp"
#include "common/text_file.hpp"
#include "kernel_file/argument_reader.hpp"
#include "kernel_file/description.hpp"
#include "kernel_file/signature.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLongestName = 100;
constexpr std::size_t kMostParameters = 16;

const std::vector<std::string> kKeys = {"name",   "kernel", "reference", "reference_global",
                                        "global", "local",  "options",   "bytes",
                                        "flops",  "items",  "args",      "parameters"};
constexpr std::pair<const char*, Unit> kAmounts[] = {
    {"bytes", units::kGBps}, {"flops", units::kGFlops}, {"items", units::kGOps}};

bool isMadeOf(std::string_view word, std::string_view moreLetters) {
  const std::string letters = fmt::format("{}{}", kIdentifierLetters, moreLetters);
  return !word.empty() && word.size() <= kLongestName &&
         word.find_first_not_of(letters) == std::string_view::npos;
}

std::string wordOf(const Field& field, std::string_view moreLetters = "") {
  std::string word = field.text();
  if (isMadeOf(word, moreLetters)) return word;
  field.reject(fmt::format("{} must be 1 to {} letters, digits and signs of _{}", quotedCell(word),
                           kLongestName, moreLetters));
}

std::string nameOf(const Field& description, const std::filesystem::path& path) {
  if (description.has("name")) return wordOf(description["name"], ".-");
  std::string stem = path.stem().string().substr(0, kLongestName);
  std::replace_if(
      stem.begin(), stem.end(),
      [](char letter) {
        return !isMadeOf({&letter, 1}, ".-");
      },
      '_');
  return stem;
}

// As it stands after -D and in the row's name.
std::string spellingOf(const Field& value) {
  if (const auto* whole = value.node().as_integer()) return std::to_string(whole->get());
  if (const auto* truth = value.node().as_boolean()) return truth->get() ? "1" : "0";
  if (const auto* real = value.node().as_floating_point()) {
    const std::string number = fmt::to_string(real->get());
    return number.find_first_of(".en") == std::string::npos ? number + ".0" : number;
  }
  std::string word = wordOf(value, ".+-");
  if (Parameter("", word).isWholeNumber()) value.reject("write a whole number without quotes");
  return word;
}

// Every combination of the parameters' values; the last parameter changes fastest.
std::vector<Parameters> sweepOf(const Field& table) {
  std::vector<std::string> names = table.keys();
  // The summary has a headline for each `type`, whose rows must follow each other.
  std::stable_partition(names.begin(), names.end(),
                        [](const auto& name) { return name == "type"; });
  if (names.size() > kMostParameters) {
    table.reject(fmt::format("a sweep has at most {} parameters", kMostParameters));
  }
  std::vector<Parameters> rows(1);
  for (const std::string& name : names) {
    const Field list = table[name];
    if (std::find(kKeys.begin(), kKeys.end(), name) != kKeys.end()) {
      list.reject(fmt::format("'{}' belongs above [parameters]", name));
    }
    if (!isMadeOf(name, "") || (name.front() >= '0' && name.front() <= '9')) {
      list.reject(fmt::format("{} is no name for a macro", quotedCell(name)));
    }
    const std::vector<Field> values = list.elements(kMostSweepRows);
    if (rows.size() * values.size() > kMostSweepRows) {
      list.reject(fmt::format("the sweep has more than {} rows", kMostSweepRows));
    }
    std::vector<Parameters> longer;
    for (const Parameters& row : rows) {
      std::set<std::string> seen;
      for (const Field& value : values) {
        const std::string spelling = spellingOf(value);
        if (!seen.insert(spelling).second) value.reject(spelling + " is in the list twice");
        longer.emplace_back(row).emplace_back(name, spelling);
      }
    }
    rows = std::move(longer);
  }
  // Google Benchmark puts whole numbers last in a row's name.
  for (Parameters& row : rows) {
    std::stable_partition(row.begin(), row.end(),
                          [](const Parameter& each) { return !each.isWholeNumber(); });
  }
  return rows;
}

std::vector<std::size_t> sizesOf(const Field& list, const Parameters& parameters) {
  std::vector<std::size_t> sizes;
  double items = 1;
  for (const Field& size : list.elements(3)) {
    sizes.push_back(size.count(parameters, kMostWorkItems));
    items *= static_cast<double>(sizes.back());
  }
  if (items > kMostWorkItems) list.reject(fmt::format("more than {} work-items", kMostWorkItems));
  return sizes;
}

void requireWholeGroups(const KernelRow& row, const std::string& options, const Field& local) {
  if (row.local.size() != row.global.size()) {
    local.reject("'local' and 'global' must have as many dimensions as each other");
  }
  const bool lastGroupMayBeSmaller =
      containsIgnoringCase(options, "-cl-std=CL2") || containsIgnoringCase(options, "-cl-std=CL3");
  for (std::size_t i = 0; i < row.local.size(); ++i) {
    if (lastGroupMayBeSmaller || row.global[i] % row.local[i] == 0) continue;
    local.reject(fmt::format("the local size {} does not divide the global size {}", row.local[i],
                             row.global[i]));
  }
}

void requireCheck(const KernelFile& file, const KernelRow& row, const Field& list) {
  constexpr std::string_view kTwoWays =
      R"(either name a kernel with the same arguments, as in reference = "plain", )"
      R"(or give each output expect = "y.npy", which --record writes)";
  std::set<std::filesystem::path> files;
  for (const KernelArgument& argument : row.arguments) files.insert(argument.file);
  bool hasOutput = false;
  for (const KernelArgument& argument : row.arguments) {
    if (!argument.output) continue;
    hasOutput = true;
    if (argument.expect.empty() && file.reference.empty()) {
      rejectLine(argument.line, "nothing checks this output; {}", kTwoWays);
    }
    if (!argument.expect.empty() && !files.insert(argument.expect).second) {
      rejectLine(argument.line, "'expect' names a file that is an input, or another output's");
    }
  }
  if (hasOutput) return;
  list.reject(fmt::format(
      "nothing checks this kernel; give the buffers that it writes output = true, and {}",
      kTwoWays));
}

KernelRow rowOf(const Field& description, const KernelFile& file, const Parameters& parameters,
                ExpectFiles expectFiles) {
  KernelRow row{parameters, sizesOf(description["global"], parameters)};
  if (description.has("local")) {
    row.local = sizesOf(description["local"], parameters);
    requireWholeGroups(row, file.options, description["local"]);
  }
  if (description.has("reference_global")) {
    const Field sizes = description["reference_global"];
    if (file.reference.empty()) sizes.reject("'reference_global' needs 'reference'");
    row.referenceGlobal = sizesOf(sizes, parameters);
  }
  for (const auto& [key, unit] : kAmounts) {
    if (!description.has(key)) continue;
    if (unit != file.unit) description[key].reject("give only one of bytes, flops and items");
    row.work = static_cast<double>(description[key].count(parameters, std::uint64_t{1} << 60U));
  }
  for (const Field& entry : description["args"].elements(kMostKernelArguments)) {
    row.arguments.push_back(readArgument(entry, parameters, file.path.parent_path(), expectFiles));
  }
  requireCheck(file, row, description["args"]);
  return row;
}

void readDescription(KernelFile& file, ExpectFiles expectFiles) {
  const toml::table table = descriptionIn(file.source);
  const Field description(table, "");
  description.requireKeysAmong(kKeys);
  const std::vector<Parameters> sweep = description.has("parameters")
                                            ? sweepOf(description["parameters"])
                                            : std::vector<Parameters>(1);
  file.name = nameOf(description, file.path);
  file.kernel = wordOf(description["kernel"]);
  std::vector<Signature> signatures = {{file.source, description["kernel"]}};
  if (description.has("reference")) {
    file.reference = wordOf(description["reference"]);
    if (file.reference == file.kernel) {
      description["reference"].reject(
          "a kernel cannot be its own reference; name another, or give each output an 'expect'");
    }
    signatures.emplace_back(file.source, description["reference"]);
  }
  if (description.has("options")) file.options = printable(description["options"].text());
  for (const auto& [key, unit] : kAmounts) {
    if (description.has(key)) file.unit = unit;
  }
  for (const Parameters& parameters : sweep) {
    file.rows.push_back(rowOf(description, file, parameters, expectFiles));
    for (const Signature& signature : signatures) {
      signature.requireFit(file.rows.back().arguments, description["args"]);
    }
  }
}

}  // namespace

KernelFile parseKernelFile(std::string_view text, const std::filesystem::path& path,
                           ExpectFiles expectFiles) {
  KernelFile file{path, withUnixLineEnds(text)};
  try {
    readDescription(file, expectFiles);
  } catch (const InputError& error) {
    throw InputError(printable(fmt::format("{}: {}", path.string(), error.what())));
  }
  return file;
}

}  // namespace clgauge
