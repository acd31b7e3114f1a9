#include "render/report/code_picture.hpp"

#include <set>

#include "code/listing.hpp"
#include "code/profile.hpp"

namespace clgauge {
namespace {

// A page gets passed around, so it must stay small.
constexpr std::size_t kMostCodeLines = 1000;

using CodeLines = std::vector<std::string>;

CodeLines innerLoopOf(const KernelCode& kernel) {
  CodeLines lines;
  for (const std::size_t line : assembly::profileOf(kernel).innerLoopLines) {
    lines.push_back(kernel.lines[line]);
  }
  return lines;
}

// Marks the instructions whose opcode the other side lacks. Registers differ too often to tell
// much.
Html codeColumn(std::string_view side, const CodeLines& lines, const CodeLines& others) {
  std::set<std::string_view> opcodes;
  for (const std::string& line : others) opcodes.insert(assembly::Instruction(line).opcode);
  Html text;
  for (std::size_t place = 0; place < std::min(lines.size(), kMostCodeLines); ++place) {
    const std::string& line = lines[place];
    const bool isOwn = !others.empty() && !assembly::isLabel(line) &&
                       !opcodes.contains(assembly::Instruction(line).opcode);
    text += isOwn ? html("<mark>{}</mark>\n", listingLine(line)) : html("{}\n", listingLine(line));
  }
  if (lines.size() > kMostCodeLines) {
    text += html("… and {} more lines, in the folder that ab kept", lines.size() - kMostCodeLines);
  }
  return html("<div><small>{}</small><pre tabindex=\"0\">{}</pre></div>", side, text);
}

Html sideBySide(const std::string& title, const CodeLines& before, const CodeLines& after) {
  if (before.empty() && after.empty()) return {};
  return html(R"(<h4>{}</h4><div class="sides">{}{}</div>)", title,
              codeColumn("base", before, after), codeColumn("new", after, before));
}

}  // namespace

Html codePicture(const CodeChange& change) {
  Html loops;
  Html wholes;
  const KernelCode none;
  const std::vector<KernelCode>& before = change.before.kernels;
  const std::vector<KernelCode>& after = change.after.kernels;
  for (std::size_t place = 0; place < std::max(before.size(), after.size()); ++place) {
    const KernelCode& was = place < before.size() ? before[place] : none;
    const KernelCode& is = place < after.size() ? after[place] : none;
    const std::string& name = is.name.empty() ? was.name : is.name;
    loops += sideBySide("The inner loop of " + name, innerLoopOf(was), innerLoopOf(is));
    wholes += sideBySide("All of " + name, was.lines, is.lines);
  }
  if (wholes.empty()) return {};
  Html differences;
  for (const std::string& each : change.differences) differences += html("<p>{}</p>", each);
  return differences + loops + wholes;
}

}  // namespace clgauge
