#include "render/check_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "render/escape.hpp"
#include "render/junit.hpp"
#include "render/shared_json.hpp"
#include "render/table.hpp"

namespace clgauge {
namespace {

// A missing device is its host's fault, and none of the devices that did leave a result.
Origin originOf(const Finding& finding, const CheckReport& report) {
  const Origin& origin = report.origins[finding.origin];
  return finding.kind == FindingKind::MissingDevice ? Origin{.host = origin.host} : origin;
}

std::string deviceOf(const Origin& origin) {
  return origin.selector.empty() ? origin.device
                                 : fmt::format("{} (device {})", origin.device, origin.selector);
}

// With what the person who pulls the card needs to find it.
std::string cardOf(const Origin& origin) {
  std::string card = deviceOf(origin);
  if (!origin.pci.empty()) card += ", PCI " + origin.pci;
  return origin.serial.empty() ? card : card + ", serial " + origin.serial;
}

std::string titleOf(const Origin& origin) {
  if (origin.file.empty()) return origin.host;
  if (origin.host.empty() && origin.device.empty()) return origin.file;
  return fmt::format("{}: {}, in {}", origin.host, cardOf(origin), origin.file);
}

JunitCase junitCaseOf(const Finding& finding) {
  const std::string kind(nameOf(finding.kind));
  const bool unread = finding.kind == FindingKind::Unreadable;
  return {.name = finding.metric.empty() ? kind : fmt::format("{} {}", finding.metric, kind),
          .outcome = unread ? JunitCase::Outcome::Error : JunitCase::Outcome::Failed,
          .message = finding.message,
          .type = kind,
          .details = adviceOn(finding)};
}

}  // namespace

std::string checkAsText(const CheckReport& report, const Style& style) {
  constexpr std::size_t kKindColumns = 10;
  std::string text;
  std::string current;
  std::set<std::string> advised;  // of the current device
  for (const Finding& finding : report.findings) {
    if (std::string title = titleOf(originOf(finding, report)); title != current) {
      text += (text.empty() ? "" : "\n") + style.bold(style.paragraph(title));
      current = std::move(title);
      advised.clear();
    }
    const std::string lead = fmt::format("  {:<{}}  ", nameOf(finding.kind), kKindColumns);
    text += style.red(lead) + style.paragraph(finding.message, lead.size()).substr(lead.size());
    for (const std::string& line : adviceOn(finding)) {
      const bool isNew = advised.insert(line).second;
      if (isNew || !finding.cause.empty()) text += style.paragraph(line, lead.size());
    }
  }
  if (!text.empty()) text += '\n';
  for (const std::string& note : report.notes) {
    constexpr std::string_view kLead = "Note: ";
    text += style.yellow(kLead) + style.paragraph(note, kLead.size()).substr(kLead.size());
  }
  // Never wrapped, because scripts take the last line.
  return text + style.in(report.passed() ? Tone::Good : Tone::Bad, report.verdict().line()) + '\n';
}

std::string checkAsMarkdown(const CheckReport& report) {
  Table table{.columns = {{"Host"}, {"Device"}, {"Kind"}, {"Finding"}, {"File"}}};
  for (const Finding& finding : report.findings) {
    const Origin origin = originOf(finding, report);
    table.add({origin.host,
               cardOf(origin),
               Table::Cell::markdown(fmt::format("`{}`", nameOf(finding.kind))),
               {finding.message, Tone::Plain, adviceOn(finding)},
               origin.file});
  }
  std::string text = fmt::format("### {}\n{}", report.verdict().line(), table.markdown());
  if (!report.notes.empty()) text += '\n';
  for (const std::string& note : report.notes) {
    text += fmt::format("- Note: {}\n", escapeMarkdown(note));
  }
  return text;
}

std::string checkAsJunit(const CheckReport& report) {
  std::vector<JunitSuite> suites;
  suites.reserve(report.origins.size());
  for (const Origin& origin : report.origins) {
    suites.push_back(
        {origin.host.empty() ? origin.file : fmt::format("{}: {}", origin.host, deviceOf(origin))});
  }
  for (const Finding& finding : report.findings) {
    if (finding.kind == FindingKind::MissingDevice) {
      suites.push_back({originOf(finding, report).host, {junitCaseOf(finding)}});
    } else {
      suites[finding.origin].cases.push_back(junitCaseOf(finding));
    }
  }
  for (JunitSuite& suite : suites) {
    if (suite.cases.empty()) suite.cases.push_back({.name = "ready", .message = "no finding"});
  }
  suites.push_back(
      {"clgauge",
       {{.name = "what was judged", .message = report.judged.text(), .details = report.notes}}});
  return junitXml(std::move(suites), report.verdict());
}

std::string checkAsJson(const CheckReport& report) {
  auto findings = Json::array();
  for (const Finding& finding : report.findings) {
    const Origin origin = originOf(finding, report);
    findings.push_back({{"kind", nameOf(finding.kind)},
                        {"host", origin.host},
                        {"device", origin.device},
                        {"metric", finding.metric},
                        {"message", finding.message},
                        {"device_selector", origin.selector},
                        {"device_uuid", origin.uuid},
                        {"file", origin.file},
                        {"pci_address", origin.pci},
                        {"serial_number", origin.serial},
                        {"cause", finding.cause},
                        {"next_step", finding.nextStep}});
  }
  const Json document = {{"results", report.origins.size()},
                         {"findings", findings},
                         {"notes", report.notes},
                         {"judged",
                          {{"verified_rows", report.judged.verifiedRows},
                           {"against_peaks", report.judged.againstPeaks},
                           {"against_peers", report.judged.againstPeers},
                           {"against_limits", report.judged.againstLimits}}}};
  return verdictJson(report.verdict(), document);
}

}  // namespace clgauge
