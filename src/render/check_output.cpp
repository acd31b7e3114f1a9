#include "render/check_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "render/escape.hpp"

namespace clgauge {
namespace {

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string verdictOf(const CheckReport& report) {
  const std::string results = counted(report.origins.size(), "result");
  if (report.passed()) return fmt::format("PASS: no finding in {}", results);
  std::set<std::size_t> failing;
  for (const Finding& finding : report.findings) failing.insert(finding.origin);
  return fmt::format("FAIL: {} in {} of {}", counted(report.findings.size(), "finding"),
                     failing.size(), results);
}

std::string basisOf(const CheckReport& report) {
  return fmt::format("Checked {} against a peak, {} against the same model, and {}.",
                     counted(report.peaksChecked, "headline"), report.headlinesCompared,
                     counted(report.limitsChecked, "limit"));
}

std::string deviceOf(const Origin& origin) {
  return origin.selector.empty() ? origin.device
                                 : fmt::format("{} (device {})", origin.device, origin.selector);
}

}  // namespace

std::string checkAsText(const CheckReport& report, const Style& style) {
  constexpr std::size_t kMessageIndent = 14;
  std::string text;
  const Origin* current = nullptr;
  for (const Finding& finding : report.findings) {
    if (const Origin& origin = report.origins[finding.origin]; &origin != current) {
      if (current != nullptr) text += '\n';
      text += style.bold(
          paragraph(fmt::format("{}: {}, in {}", origin.host, deviceOf(origin), origin.file), 0));
      current = &origin;
    }
    text += style.red(fmt::format("  {:<{}}", nameOf(finding.kind), kMessageIndent - 2));
    text += paragraph(finding.message, kMessageIndent).substr(kMessageIndent);
  }
  if (!text.empty()) text += '\n';
  for (const std::string& note : report.notes) {
    constexpr std::string_view kLead = "Note: ";
    text += style.yellow(kLead) + paragraph(note, kLead.size()).substr(kLead.size());
  }
  const std::string verdict = verdictOf(report);
  return text + paragraph(basisOf(report), 0) +
         (report.passed() ? style.green(verdict) : style.red(verdict)) + '\n';
}

std::string checkAsMarkdown(const CheckReport& report) {
  std::string text = fmt::format("### {}\n\n{}\n", verdictOf(report), basisOf(report));
  if (!report.passed()) {
    text += "\n| Host | Device | Kind | Finding | File |\n|---|---|---|---|---|\n";
  }
  for (const Finding& finding : report.findings) {
    const Origin& origin = report.origins[finding.origin];
    text += fmt::format("| {} | {} | `{}` | {} | {} |\n", escapeMarkdown(origin.host),
                        escapeMarkdown(deviceOf(origin)), nameOf(finding.kind),
                        escapeMarkdown(finding.message), escapeMarkdown(origin.file));
  }
  if (!report.notes.empty()) text += '\n';
  for (const std::string& note : report.notes) {
    text += fmt::format("- Note: {}\n", escapeMarkdown(note));
  }
  return text;
}

std::string checkAsJson(const CheckReport& report) {
  auto findings = nlohmann::ordered_json::array();
  for (const Finding& finding : report.findings) {
    const Origin& origin = report.origins[finding.origin];
    findings.push_back({{"kind", nameOf(finding.kind)},
                        {"host", origin.host},
                        {"device", origin.device},
                        {"metric", finding.metric},
                        {"message", finding.message},
                        {"device_selector", origin.selector},
                        {"device_uuid", origin.uuid},
                        {"file", origin.file}});
  }
  const nlohmann::ordered_json document = {{"passed", report.passed()},
                                           {"results", report.origins.size()},
                                           {"findings", findings},
                                           {"notes", report.notes}};
  return document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace clgauge
