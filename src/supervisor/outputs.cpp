#include "supervisor/outputs.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <array>
#include <ctime>
#include <system_error>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "metric/metric.hpp"
#include "render/run_summary.hpp"
#include "render/table.hpp"
#include "results/row_name.hpp"
#include "system/terminal.hpp"

namespace clgauge {
namespace {

std::string cannotWrite(const std::string& what, const std::system_error& error) {
  return fmt::format("cannot write {}: {}", what, error.code().message());
}

std::size_t longestName(const Result& result) {
  std::size_t longest = 0;
  if (!result.requested) return longest;
  for (const std::string& row : *result.requested)
    longest = std::max(longest, briefName(row).size());
  return longest;
}

// All that follows the rows on the console.
std::string closingText(const Result& result, const Style& style) {
  Titles titles;
  for (const Metric& metric : catalogue()) titles[metric.name] = metric.title;
  return runDetails(result, style) + runSummary(result, titles, style);
}

std::string plainText(const Result& result) {
  RunText plain({}, longestName(result));
  std::string text = plain.header(result);
  for (const Row& row : result.rows) text += plain.line(row);
  for (const Omission& omission : result.omitted) text += plain.line(omission);
  return text + closingText(result, {});
}

std::string csvText(const ResultDocument& document, bool aggregatesOnly) {
  // The library's own columns, then every counter that any row can have.
  constexpr std::array kColumns = {
      "name",           "iterations",       "real_time",        "cpu_time",
      "time_unit",      "bytes_per_second", "items_per_second", "label",
      "error_occurred", "error_message",    "per_cycle",        "cycles"};
  Table table;
  for (const char* column : kColumns) table.columns.push_back({column});
  for (const Row& row : document.result.rows) {
    for (const Json& entry : document.entriesOf(row, aggregatesOnly)) {
      std::vector<Table::Cell> cells;
      for (const char* column : kColumns) {
        const Json cell = entry.value(column, Json(""));
        cells.emplace_back(cell.is_string() ? cell.get<std::string>() : cell.dump());
      }
      table.add(std::move(cells));
    }
  }
  return table.csv();
}

std::string wholeText(const ResultDocument& document, Format format, bool aggregatesOnly) {
  if (format == Format::Console) return plainText(document.result);
  return format == Format::CsvText ? csvText(document, aggregatesOnly)
                                   : document.json(aggregatesOnly);
}

}  // namespace

Outputs::Outputs(OutputSettings settings, const ResultDocument& document)
    : settings_(std::move(settings)),
      document_(document),
      console_(settings_.style, longestName(document.result)) {
  try {
    if (isStream(settings_.file)) stream_ = Descriptor::appendingTo(settings_.file);
  } catch (const std::system_error& error) {
    throw InputError(cannotWrite("--benchmark_out=" + settings_.file.string(), error));
  }
}

Outputs::~Outputs() { clearLiveLine(); }

std::string Outputs::fileText() const {
  const std::string text = wholeText(document_, settings_.fileFormat, settings_.fileAggregatesOnly);
  return lowerCase(settings_.file.extension().string()) == ".gz" ? gzipped(text) : text;
}

void Outputs::print(const std::string& text) {
  if (settings_.silent) return clearLiveLine();
  try {
    printOutput(text);
  } catch (const std::system_error& error) {
    outputError_ = cannotWrite("to standard output", error);
  }
}

void Outputs::warn(const std::string& message) { printMessage(prefix() + message); }

void Outputs::show(const std::string& consoleText) {
  if (settings_.format != Format::Console) return;
  if (settings_.isOneOfSeveral()) {
    heldBack_ += consoleText;
  } else {
    print(consoleText);
  }
}

void Outputs::showHeader() { show(console_.header(document_.result)); }

void Outputs::add(const Row& row) {
  show(console_.line(row));
  save();
}

void Outputs::add(const Omission& omission) {
  show(console_.line(omission));
  const bool onConsole =
      settings_.format == Format::Console && !settings_.silent && !settings_.isOneOfSeveral();
  if (omission.status == OmissionStatus::Failed && !(onConsole && isTerminal(Stream::Output))) {
    warn(fmt::format("{} failed: {}", briefName(omission.name), omission.reason));
  }
  save();
}

void Outputs::showProgress(const std::string& progress, double plannedSeconds) {
  constexpr double kSecondsBetweenLines = 60;
  std::string line = prefix() + progress;
  // The line stands until the step is over, because drawing it again could disturb a timed launch.
  if (plannedSeconds > 0) {
    const auto end = std::time(nullptr) + static_cast<std::time_t>(plannedSeconds);
    line += fmt::format(", until {:%H:%M:%S}", fmt::localtime(end));
  }
  if (isTerminal(Stream::Errors)) {
    showLiveLine(line);
  } else if (std::max(sinceProgressLine_.seconds(), plannedSeconds) >= kSecondsBetweenLines) {
    printMessage(line);
    sinceProgressLine_ = {};
  }
}

void Outputs::save() {
  if (settings_.file.empty() || stream_) return;
  try {
    replaceFile(settings_.file, fileText());
    fileReplaced_ = true;
    fileError_.reset();
  } catch (const std::system_error& error) {
    fileError_ = cannotWrite(settings_.file.string(), error);
    // An earlier run's pass must not stand for this one.
    std::error_code ignored;
    if (!fileReplaced_) std::filesystem::remove(settings_.file, ignored);
  }
}

std::optional<std::string> Outputs::finish() {
  save();
  print(settings_.format == Format::Console
            ? heldBack_ + closingText(document_.result, settings_.style) +
                  (settings_.isOneOfSeveral() ? "\n" : "")
            : wholeText(document_, settings_.format, settings_.aggregatesOnly));
  try {
    if (stream_) writeAll(stream_->number(), fileText());
  } catch (const std::system_error& error) {
    fileError_ = cannotWrite(settings_.file.string(), error);
  }
  return fileError_ ? fileError_ : outputError_;
}

}  // namespace clgauge
