#include "results/result_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <utility>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "results/code_entries.hpp"
#include "results/lost_entries.hpp"
#include "results/record_reader.hpp"
#include "results/released_sentences.hpp"

namespace clgauge {
namespace {

[[noreturn]] void reject(std::string_view entry, std::string_view fault) {
  throw InputError(fmt::format("'{:.200}' {}", entry, fault));
}

class ResultBuilder {
 public:
  void visit(const JsonPath& path, JsonRecord& record) {
    if (path.empty()) {
      root_ = record;
    } else if (path.size() == 1) {
      if (path[0] == "context") addContext(record);
      if (path[0] == "requested") addRequested(record);
    } else if (path[0] == "metrics") {
      addTraits(path, record);
    } else if (path.size() == 2) {
      if (path[0] == "benchmarks") addEntry(record);
      if (path[0] == "summary") addHeadline(printable(path[1]), record);
      if (path[0] == "omitted") addOmission(record);
      if (path[0] == "warnings") addWarning(record);
      if (path[0] == "code") addCodeEntry(record, result_.code);
    }
  }

  Result finish() {
    const bool plain = !result_.context.contains("clgauge_format");
    if (!plain) requireKnownFormat();
    requireShape();
    result_.complete = root_.find("complete") == nullptr ? plain : root_.isTrue("complete");
    const std::vector<RowEntries> rows = groupIntoRows(entries_, plain);
    for (const RowEntries& entries : rows) addRow(entries, plain);
    if (root_.find("warnings") == nullptr) readReleasedSentences(result_);
    if (!plain && !result_.requested) result_.hasLostEntries = showsLostEntries(result_, rows);
    if (result_.rows.empty() && result_.omitted.empty() && !result_.oddEntries.empty()) {
      reject(result_.oddEntries.front().name, result_.oddEntries.front().fault);
    }
    return std::move(result_);
  }

 private:
  void requireKnownFormat() const {
    const std::string format = result_.fact("clgauge_format");
    if (format == kFormatVersion) return;
    throw InputError(fmt::format(
        "it is in format '{:.20}', and clgauge {} reads format {}; it needs a newer release",
        format, programVersion(), kFormatVersion));
  }

  template <typename Type>
  bool holds(std::string_view key, Type wanted) const {
    const auto* value = std::get_if<Type>(root_.find(key));
    return value != nullptr && *value == wanted;
  }

  void requireShape() const {
    if (!holds("benchmarks", Container::Array)) {
      throw InputError("not a result file: it has no \"benchmarks\" list");
    }
    const auto require = [&](const char* key, bool right, const char* kind) {
      if (root_.find(key) != nullptr && !right) reject(key, fmt::format("is not {}", kind));
    };
    require("context", holds("context", Container::Object), "an object");
    require("summary", holds("summary", Container::Object), "an object");
    require("omitted", holds("omitted", Container::Array), "a list");
    require("warnings", holds("warnings", Container::Array), "a list");
    require("requested", holds("requested", Container::Array), "a list");
    require("complete", holds("complete", true) || holds("complete", false), "true or false");
  }

  void addContext(const JsonRecord& record) {
    for (const auto& [key, value] : record.members) {
      if (const auto* text = std::get_if<std::string>(&value)) {
        result_.context[printable(key)] = printable(*text);
      } else if (const auto* number = std::get_if<double>(&value)) {
        result_.context[printable(key)] = fmt::format("{}", *number);
      } else if (const auto* truth = std::get_if<bool>(&value)) {
        result_.context[printable(key)] = *truth ? "true" : "false";
      }
    }
  }

  // What an entry means is known only once the context and the entries after it are.
  void addEntry(JsonRecord& record) {
    if (nameOfEntry(record).empty()) return leaveOutNameless("benchmarks");
    const std::size_t members = record.members.size();
    entries_.push_back(std::exchange(record, {}));
    record.members.reserve(members);
  }

  void addRow(const RowEntries& entries, bool plain) {
    for (const JsonRecord* record : entries.repetitions) {
      if (record->isTrue("error_occurred")) {
        omit(entries.name, OmissionStatus::Failed, record->text("error_message"),
             ReasonCode::Other);
      } else if (record->isTrue("skipped")) {
        omit(entries.name, OmissionStatus::Unsupported, record->text("skip_message"),
             ReasonCode::Lacking);
      }
    }
    if (omittedNames_.contains(entries.name)) return;
    try {
      result_.rows.push_back(rowOf(entries, plain));
    } catch (const OddRecord& fault) {
      result_.oddEntries.push_back({entries.name, fault.what()});
    }
  }

  void addHeadline(const std::string& key, const JsonRecord& record) {
    try {
      if (!headlineKeys_.insert(key).second) throw OddRecord("is in the summary twice");
      result_.summary.push_back(headlineOf(key, record));
    } catch (const OddRecord& fault) {
      result_.oddEntries.push_back({key, fault.what()});
    }
  }

  void leaveOutNameless(const std::string& list) {
    if (!listsWithNameless_.insert(list).second) return;
    result_.oddEntries.push_back({list, "has an entry without a name"});
  }

  void addTraits(const JsonPath& path, const JsonRecord& record) {
    MetricTraits& traits = result_.metrics[printable(path[1])];
    if (path.size() == 2) {
      traits.passMark = passMarkOf(record, "pass_mark");
      traits.chart = printable(record.text("chart"));
      traits.operation = printable(record.text("operation"));
      traits.hostBound = record.isTrue("host_bound");
      traits.multiplyAdds = record.isTrue("multiply_adds");
    } else if (path[2] == "row_pass_marks") {
      for (const auto& [row, value] : record.members) {
        if (const auto mark = passMarkOf(record, row)) traits.rowPassMarks[printable(row)] = *mark;
      }
    }
  }

  void addOmission(const JsonRecord& record) {
    if (record.text("name").empty()) return leaveOutNameless("omitted");
    const bool unsupported = record.text("status") == nameOf(OmissionStatus::Unsupported);
    const auto status = unsupported ? OmissionStatus::Unsupported : OmissionStatus::Failed;
    const std::string_view reason = record.text("reason");
    omit(record.text("name"), status, reason,
         record.find("code") != nullptr ? reasonCodeNamed(record.text("code"))
                                        : codeOfReleasedReason(reason, status));
  }

  void omit(std::string_view name, OmissionStatus status, std::string_view reason,
            ReasonCode code) {
    if (!omittedNames_.insert(printable(name)).second) return;
    result_.omitted.push_back({printable(name), status, printable(reason), code});
  }

  void addWarning(const JsonRecord& record) {
    result_.warnings.push_back(
        {warningCodeNamed(record.text("code")), printable(record.text("text"))});
  }

  void addRequested(const JsonRecord& names) {
    std::vector<std::string>& requested = result_.requested.emplace();
    for (const auto& [key, value] : names.members) {
      if (const auto* name = std::get_if<std::string>(&value))
        requested.push_back(printable(*name));
    }
  }

  Result result_;
  JsonRecord root_;
  std::vector<JsonRecord> entries_;
  std::set<std::string> omittedNames_;
  std::set<std::string> headlineKeys_;
  std::set<std::string> listsWithNameless_;
};

Result parseStrictly(std::string_view text) {
  ResultBuilder builder;
  visitJsonRecords(text,
                   [&](const JsonPath& path, JsonRecord& record) { builder.visit(path, record); });
  return builder.finish();
}

// The reader refuses the last three by name, which is better than passing over a node's result.
bool isNamedAsAResult(const std::string& name) {
  return std::ranges::any_of(std::array{".json", ".json.gz", ".json.xz", ".json.zst", ".json.bz2"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

std::vector<std::filesystem::path> resultFilesOfFolder(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  try {
    std::set<fs::path> entered = {fs::canonical(folder)};
    fs::recursive_directory_iterator walk(folder, fs::directory_options::follow_directory_symlink);
    for (const fs::directory_entry& entry : walk) {
      const std::string name = lowerCase(entry.path().filename().string());
      // Hidden files are those being written, and what macOS adds to archives.
      const bool hidden = name.starts_with('.');
      if (!entry.is_directory()) {
        if (!hidden && isNamedAsAResult(name)) files.push_back(entry.path());
      } else if (hidden || !entered.insert(fs::canonical(entry)).second) {
        walk.disable_recursion_pending();
      }
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw InputError(fmt::format("cannot read '{}': {}", folder.string(), error.code().message()));
  }
  if (files.empty()) throw InputError(fmt::format("'{}' holds no .json file", folder.string()));
  std::ranges::sort(files, [](const fs::path& one, const fs::path& other) {
    return strverscmp(one.c_str(), other.c_str()) < 0;
  });
  return files;
}

}  // namespace

Result parseResult(std::string_view text, const std::string& origin) {
  try {
    try {
      return parseStrictly(text);
    } catch (const JsonSyntaxError&) {
      return parseStrictly(repairedJson(text));
    }
  } catch (const InputError& error) {
    throw InputError(printable(fmt::format("{}: {}", origin, error.what())));
  }
}

Result readResult(const std::filesystem::path& path) {
  return parseResult(readTextFile(path, kMostResultBytes), path.string());
}

std::vector<std::filesystem::path> resultFilesIn(const std::vector<std::string>& filesOrFolders) {
  std::vector<std::filesystem::path> files;
  for (const auto& name : filesOrFolders) {
    std::error_code readerWillTell;
    if (std::filesystem::is_directory(name, readerWillTell)) {
      const auto inside = resultFilesOfFolder(name);
      files.insert(files.end(), inside.begin(), inside.end());
    } else {
      files.emplace_back(name);
    }
  }
  return files;
}

}  // namespace clgauge
