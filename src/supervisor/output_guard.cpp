#include "supervisor/output_guard.hpp"

#include <fmt/format.h>

#include <set>
#include <system_error>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "results/result_reader.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuseOutput(const fs::path& output, std::string_view cause) {
  throw InputError(fmt::format("cannot write '{}': {}", output.string(), cause));
}

// By marks that every release has written, and that a damaged file still has.
bool holdsKind(const fs::path& file, OutputKind kind) try {
  if (kind == OutputKind::New) return false;
  const std::string content = readTextFile(file, kMostResultBytes);
  const std::string_view text = trimmed(content);
  const auto has = [&](std::string_view mark) { return text.find(mark) != std::string::npos; };
  if (kind == OutputKind::Report)
    return text.starts_with("<!DOCTYPE html>") && has("Made by clgauge ");
  return (text.starts_with('{') && (has(R"("clgauge_format")") || has(R"("real_time")"))) ||
         text.starts_with("name,iterations,real_time,") ||
         (text.starts_with("clgauge ") && has("--device="));
} catch (const InputError&) {
  return false;
}

void requireKind(const fs::path& file, OutputKind kind) {
  // `--out *.json` hands the first result file to the flag.
  const std::string name = lowerCase(file.filename().string());
  if (kind == OutputKind::Report && (name.ends_with(".json") || name.ends_with(".json.gz"))) {
    refuseOutput(file, "that names a result file, and the report is HTML");
  }
  if (!fs::exists(file) || fs::is_empty(file) || holdsKind(file, kind)) return;
  refuseOutput(file, fmt::format("it is there already{}; move it away, or choose another name",
                                 kind == OutputKind::Result   ? ", and is no result file"
                                 : kind == OutputKind::Report ? ", and is no report of clgauge"
                                                              : ""));
}

}  // namespace

void OutputGuard::addInputs(const std::vector<fs::path>& files) {
  inputs_.insert(inputs_.end(), files.begin(), files.end());
}

// An input may be yet to be written, as the expected outputs are that a run records.
void OutputGuard::requireNoInput(const fs::path& output) const {
  std::error_code absent;
  if (fs::is_other(fs::status(output, absent))) return;
  const fs::path target = withLinksFollowed(output);
  for (const fs::path& input : inputs_) {
    if (!fs::equivalent(output, input, absent) && target != withLinksFollowed(input)) continue;
    refuseOutput(output, fmt::format("it is the input '{}'", input.string()));
  }
}

// Each row's folder of a dump has the options of its kernels. It may have a kernel file below it,
// whose files all have one time until the user edits them.
void OutputGuard::requireEarlierDump(const fs::path& folder, bool belowARow) const {
  std::vector<fs::path> subfolders;
  bool holdsKernels = false;
  bool holdsOptions = false;
  std::set<fs::file_time_type> times;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (entry.is_directory()) {
      subfolders.push_back(entry);
    } else {
      requireNoInput(entry);
      if (entry.is_symlink()) refuseOutput(entry, "it is a link, and no part of a dump");
      times.insert(entry.last_write_time(absent));
      holdsKernels = holdsKernels || entry.path().extension() == ".cl";
      holdsOptions = holdsOptions || entry.path().extension() == ".options";
    }
  }
  if (holdsKernels && !holdsOptions && !belowARow)
    refuseOutput(folder, "it holds kernels that are no dump");
  if (belowARow && !holdsOptions && times.size() > 1)
    refuseOutput(folder, "it was edited after it was dumped; move it away, or dump elsewhere");
  for (const fs::path& subfolder : subfolders)
    requireEarlierDump(subfolder, belowARow || holdsOptions);
}

bool OutputGuard::tryClaim(const fs::path& output, OutputKind kind) try {
  if (output.empty()) return true;
  requireNoInput(output);
  if (isStream(output)) return true;
  checkWritable(output);
  const fs::path target = withLinksFollowed(output);
  if (claims_.contains(target)) return true;
  NameLock lock = lockName(target);
  if (lock.heldElsewhere) return false;
  requireKind(output, kind);
  claims_[target] = std::move(lock.holder);
  return true;
} catch (const std::system_error& error) {
  refuseOutput(output, error.code().message());
}

void OutputGuard::claim(const fs::path& output, OutputKind kind) {
  if (!tryClaim(output, kind)) refuseOutput(output, "another run is writing it");
}

void OutputGuard::removeEarlier(const fs::path& output, OutputKind kind) try {
  std::error_code absent;
  // A copy, whose claim ends here.
  if (fs::is_regular_file(output, absent) && OutputGuard(*this).tryClaim(output, kind)) {
    fs::remove(output, absent);
  }
} catch (const InputError&) {
  // It is no earlier output.
}

}  // namespace clgauge
