#include "capture/outcome.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/text.hpp"
#include "common/units.hpp"
#include "render/table.hpp"

namespace clgauge {
namespace {

constexpr auto kSkipCodeNames = std::to_array<std::string_view>(
    {"beyond_top", "not_selected", "cached_binary", "no_source", "too_large", "cannot_write",
     "not_saved", "no_replay", "no_output", "not_repeatable", "not_verified", "interrupted"});

std::string durationText(double seconds) {
  if (seconds >= 1) return formatFigure(seconds) + " s";
  return seconds >= 1e-3 ? formatFigure(seconds * 1e3) + " ms"
                         : formatFigure(seconds * 1e6) + " us";
}

std::string shareText(double share) { return fmt::format("{:.1f}%", 100 * share); }

template <typename Value>
Json valueOrNull(bool isKnown, const Value& value) {
  return isKnown ? Json(value) : Json();
}

std::vector<std::string> remarksOn(const CapturedKernel& kernel) {
  std::vector<std::string> remarks = kernel.notes;
  if (kernel.skipped) remarks.insert(remarks.begin(), kernel.skipped->what());
  if (kernel.replaySeconds && kernel.launchSeconds && !kernel.keepsItsTime()) {
    remarks.push_back(fmt::format("its replay takes {}, and not the application's {}",
                                  durationText(*kernel.replaySeconds),
                                  durationText(*kernel.launchSeconds)));
  }
  return remarks;
}

}  // namespace

bool CapturedKernel::keepsItsTime() const {
  return replaySeconds && launchSeconds && std::abs(*replaySeconds / *launchSeconds - 1) <= 0.1;
}

Verdict CaptureOutcome::verdict() const {
  Verdict verdict(!sawOpenCl        ? "the application made no OpenCL queue that clgauge could see"
                  : kernels.empty() ? "the application launched no kernel"
                                    : "no kernel was captured and verified");
  std::size_t verified = 0;
  double covered = 0;
  for (const CapturedKernel& kernel : kernels) {
    if (kernel.unfinishedLaunch != 0) {
      verdict.failed(fmt::format("a launch of {} did not finish", printable(kernel.name)));
    }
    if (!kernel.replaySeconds) continue;
    ++verified;
    covered += kernel.share;
  }
  if (end.signal != 0 && !end.wasStopped) {
    verdict.failed("the application died of " + signalName(end.signal));
  } else if (!end.succeeded() && !end.wasStopped) {
    verdict.failed(fmt::format("the application exited with {}", end.exitCode));
  }
  if (!writeError.empty()) verdict.unreadable(writeError);
  if (verified > 0) {
    verdict.shown(fmt::format("{} in {}, with {} of the kernel time",
                              counted(verified, "verified kernel"), printable(folder),
                              shareText(covered)));
  }
  return verdict;
}

Json CaptureOutcome::index() const {
  Json entries = Json::array();
  for (const CapturedKernel& kernel : kernels) {
    const auto& skipped = kernel.skipped;
    entries.push_back({
        {"name", kernel.name},
        {"file", valueOrNull(!kernel.file.empty(), kernel.file)},
        {"launches", kernel.launches},
        {"seconds", kernel.seconds},
        {"share", kernel.share},
        {"skipped", skipped ? Json(skipped->what()) : Json()},
        {"skipped_code", skipped ? Json(kSkipCodeNames[static_cast<int>(skipped->code)]) : Json()},
        {"launch", valueOrNull(!kernel.file.empty(), kernel.launch)},
        {"unfinished_launch", valueOrNull(kernel.unfinishedLaunch != 0, kernel.unfinishedLaunch)},
        {"launch_seconds",
         valueOrNull(kernel.launchSeconds.has_value(), kernel.launchSeconds.value_or(0))},
        {"replay_seconds",
         valueOrNull(kernel.replaySeconds.has_value(), kernel.replaySeconds.value_or(0))},
        {"notes", kernel.notes},
    });
  }
  return {{"command", command},
          {"application", application},
          {"exit_code", end.shellCode()},
          {"kernels", entries}};
}

std::string CaptureOutcome::text(const Style& style) const {
  using Align = Table::Align;
  Table table{.columns = {{"kernel", Align::Left, Table::Fit::Above},
                          {"launches", Align::Right},
                          {"time", Align::Right},
                          {"share", Align::Right},
                          {"file", Align::Left, Table::Fit::Wrapped}}};
  const auto addLine = [&](const CapturedKernel& kernel) {
    table.add(
        {printable(kernel.name), std::to_string(kernel.launches), durationText(kernel.seconds),
         shareText(kernel.share), kernel.skipped ? "skipped" : kernel.file},
        remarksOn(kernel));
  };
  // Those that were not asked for share a line.
  std::map<SkipCode, std::vector<const CapturedKernel*>> unasked;
  for (const CapturedKernel& kernel : kernels) {
    if (kernel.skipped && kernel.skipped->code <= SkipCode::NotSelected && kernel.notes.empty()) {
      unasked[kernel.skipped->code].push_back(&kernel);
    } else {
      addLine(kernel);
    }
  }
  constexpr std::size_t kMostNamed = 5;
  for (const auto& [code, group] : unasked) {
    CapturedKernel rest{.skipped = group.front()->skipped};
    for (std::size_t place = 0; place < group.size(); ++place) {
      if (place < kMostNamed) {
        addLine(*group[place]);
        continue;
      }
      rest.name = fmt::format("{} more", place + 1 - kMostNamed);
      rest.launches += group[place]->launches;
      rest.seconds += group[place]->seconds;
      rest.share += group[place]->share;
    }
    if (rest.launches > 0) addLine(rest);
  }
  return (kernels.empty() ? "" : "\n" + table.text(style)) + "\n" +
         style.paragraph(verdict().line());
}

}  // namespace clgauge
