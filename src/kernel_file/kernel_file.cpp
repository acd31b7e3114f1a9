#include "kernel_file/kernel_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>

#include "common/text.hpp"
#include "common/text_file.hpp"
#include "kernel_file/build_options.hpp"
#include "kernel_file/row_reader.hpp"
#include "kernel_file/signature.hpp"
#include "kernel_file/sweep.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostListEntries = 64;

// A parameter with one of these names has slipped below [parameters]. The other keys may be macros
// in files that are older than they are.
const std::vector<std::string> kKeysAboveParameters = {
    "name",  "kernel", "reference", "reference_global", "global",    "local", "options", "bytes",
    "flops", "items",  "args",      "parameters",       "constraint"};
const std::vector<std::string> kOtherKeys = {
    "offset", "repeat",      "source", "requires", "cache",           "reference_options",
    "share",  "application", "launch", "buffers",  "reference_launch"};
constexpr std::pair<const char*, Unit> kAmounts[] = {
    {"bytes", units::kGBps}, {"flops", units::kGFlops}, {"items", units::kGOps}};

std::string nameOf(const Field& description, const std::filesystem::path& path) {
  if (description.has("name")) return description["name"].word(".-");
  std::string stem = path.stem().string().substr(0, kLongestName);
  for (char& letter : stem) {
    if (!isMadeOf({&letter, 1}, ".-")) letter = '_';
  }
  return stem;
}

// The keys that are the same for every row.
void takeSettings(KernelFile& file, const Field& description) {
  file.name = nameOf(description, file.path);
  if (description.has("requires")) {
    for (const Field& extension : description["requires"].elements(kMostListEntries, 0)) {
      file.extensions.push_back(extension.word());
    }
  }
  if (description.has("cache") && description["cache"].choiceAmong({"warm", "cold"}) == 1) {
    file.cache = CacheState::Cold;
  }
  if (description.has("application")) {
    file.application = printable(description["application"].text());
  }
  if (description.has("share")) {
    file.share = static_cast<double>(description["share"].number());
    if (!(*file.share >= 0 && *file.share <= 1)) {
      description["share"].reject(
          "'share' is a part of the application's kernel time, from 0 to 1");
    }
  }
  for (const auto& [key, unit] : kAmounts) {
    if (description.has(key)) file.unit = unit;
  }
}

double workOf(const Field& description, const Unit& unit) {
  double work = 1;
  for (const auto& [key, unitOfKey] : kAmounts) {
    if (!description.has(key)) continue;
    if (unitOfKey != unit) description[key].reject("give only one of bytes, flops and items");
    work = static_cast<double>(description[key].count(std::uint64_t{1} << 60U));
  }
  return work;
}

void takeProgram(KernelFile& file, const Field& description, const std::string& ownCode) {
  std::vector<std::filesystem::path> sources;
  if (description.has("source")) {
    for (const Field& source : description["source"].elements(kMostListEntries)) {
      sources.push_back(source.pathIn(file.path.parent_path()));
    }
  }
  std::vector<std::string> options;
  for (const KernelRow& row : file.rows) {
    options.insert(options.end(), {row.timed.options, row.reference.options});
  }
  try {
    file.program = ProgramText::read(file.path, ownCode, sources, options);
  } catch (const std::runtime_error& error) {
    (sources.empty() ? description : description["source"]).reject(error.what());
  }
}

void readDescription(KernelFile& file, const std::string& text, ExpectFiles expectFiles) {
  const toml::table table = descriptionIn(text);
  const Parameters none;
  const Field description(table, "", none);
  std::vector<std::string> keys = kKeysAboveParameters;
  keys.insert(keys.end(), kOtherKeys.begin(), kOtherKeys.end());
  description.requireKeysAmong(keys);
  takeSettings(file, description);
  for (const Parameters& parameters : sweepOf(description, kKeysAboveParameters)) {
    const Field ofRow(table, "", parameters);
    file.rows.push_back(readRow(ofRow, {file.path.parent_path(), expectFiles}));
    file.rows.back().work = workOf(ofRow, file.unit);
  }
  takeProgram(file, description, text);

  SourceSignatures signatures(file.program);
  const std::string ownFolder = includeOption(std::filesystem::absolute(file.path).parent_path());
  for (KernelRow& row : file.rows) {
    for (LaunchSequence* sequence : {&row.timed, &row.reference}) {
      if (file.program.needsOwnFolder) sequence->options += ' ' + ownFolder;
      for (KernelLaunch& launch : sequence->launches) {
        launch.fitsSource = signatures.requireFit(launch, sequence->options, row.memory);
      }
    }
  }
}

}  // namespace

std::set<std::filesystem::path> KernelFile::inputFiles() const {
  std::set<std::filesystem::path> files(program.files.begin(), program.files.end());
  files.insert(path);
  for (const KernelRow& row : rows) {
    for (const KernelMemory& memory : row.memory) files.insert(memory.file);
  }
  files.erase("");
  return files;
}

std::set<std::filesystem::path> KernelFile::expectFiles() const {
  std::set<std::filesystem::path> files;
  for (const KernelRow& row : rows) {
    for (const KernelMemory& memory : row.memory) files.insert(memory.check.expect);
  }
  files.erase("");
  return files;
}

std::string KernelFile::hash() const {
  // In an order that their names and places have no part in.
  std::vector<std::filesystem::path> files = program.files;
  files.push_back(path);
  for (const KernelRow& row : rows) {
    for (const KernelMemory& memory : row.memory) {
      files.insert(files.end(), {memory.file, memory.check.expect});
    }
  }
  std::set<std::filesystem::path> done = {""};
  uLong crc = crc32(0, nullptr, 0);
  uLong adler = adler32(0, nullptr, 0);
  std::vector<char> block(kMiB);
  for (const std::filesystem::path& each : files) {
    if (!done.insert(each).second) continue;
    for (std::ifstream file(each, std::ios::binary); file;) {
      file.read(block.data(), std::ssize(block));
      const auto* bytes = reinterpret_cast<const Bytef*>(block.data());
      crc = crc32(crc, bytes, static_cast<uInt>(file.gcount()));
      adler = adler32(adler, bytes, static_cast<uInt>(file.gcount()));
    }
  }
  return fmt::format("{:08x}{:08x}", crc, adler);
}

KernelFile parseKernelFile(std::string_view text, const std::filesystem::path& path,
                           ExpectFiles expectFiles) {
  KernelFile file{path};
  try {
    readDescription(file, withUnixLineEnds(text), expectFiles);
  } catch (const InputError& error) {
    throw InputError(printable(fmt::format("{}: {}", path.string(), error.what())));
  }
  return file;
}

KernelFile readKernelFile(const std::filesystem::path& path, ExpectFiles expectFiles) {
  return parseKernelFile(readTextFile(path, kMostKernelFileBytes), path, expectFiles);
}

}  // namespace clgauge
