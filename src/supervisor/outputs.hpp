#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "render/run_text.hpp"
#include "results/result_writer.hpp"
#include "supervisor/console.hpp"
#include "system/files.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {

enum class Format { Console, JsonText, CsvText };

struct OutputSettings {
  Format format = Format::Console;
  bool aggregatesOnly = false;
  Style style;
  std::filesystem::path file;  // empty for none
  Format fileFormat = Format::JsonText;
  bool fileAggregatesOnly = false;
  bool silent = false;  // nothing goes to standard output
  std::string device;   // its selector, where it is one of several

  bool isOneOfSeveral() const { return !device.empty(); }
};

// Where a run goes: standard output, the result file, and progress and warnings on standard error.
// A file is replaced after every row. A stream can be written only once, so it gets the result at
// the end. So does the console with several devices, whose lines would otherwise be mixed.
class Outputs {
 public:
  Outputs(OutputSettings settings, const ResultDocument& document);
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  void showHeader();
  // These two show what the document has gained, and save it.
  void add(const Row& row);
  void add(const Omission& omission);
  void warn(const std::string& message);

  // On a terminal, a line that replaces the last one. Elsewhere a plain line, about once a minute,
  // and before a step that is known to last `plannedSeconds` of a minute or more.
  void showProgress(const std::string& progress, double plannedSeconds = 0);
  void save();

  // Writes everything that is left. Gives the reason if some output could not be written.
  std::optional<std::string> finish();

 private:
  std::string prefix() const { return settings_.isOneOfSeveral() ? settings_.device + ": " : ""; }
  void show(const std::string& consoleText);
  void print(const std::string& text);
  std::string fileText() const;

  OutputSettings settings_;
  const ResultDocument& document_;
  RunText console_;
  std::unique_ptr<Descriptor> stream_;  // the result file, where it is a pipe or a device
  std::string heldBack_;
  bool fileReplaced_ = false;
  WallClock sinceProgressLine_;
  std::optional<std::string> fileError_;
  std::optional<std::string> outputError_;
};

}  // namespace clgauge
