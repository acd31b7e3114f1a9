#include "kernel_file/signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

using Words = std::vector<std::string_view>;
using Kind = KernelArgument::Kind;

// Names, numbers and single signs. Comments are dropped.
Words wordsOf(std::string_view source) {
  Words words;
  while (!source.empty()) {
    std::size_t length = 1;
    if (source.starts_with("//")) {
      length = source.find('\n');
    } else if (source.starts_with("/*")) {
      length = std::min(source.find("*/", 2), source.size()) + 2;
    } else if (source.front() == '"') {
      length = std::min(source.find_first_of("\"\n", 1), source.size()) + 1;
    } else if (source.front() > ' ') {
      length = std::max<std::size_t>(1, source.find_first_not_of(kIdentifierLetters));
      words.push_back(source.substr(0, length));
    }
    source.remove_prefix(std::min(length, source.size()));
  }
  return words;
}

bool contains(const Words& words, const Words& run) {
  return std::search(words.begin(), words.end(), run.begin(), run.end()) != words.end();
}

// From just after the opening bracket. Nothing if a macro or a directive may be among them.
std::vector<Words> parametersFrom(Words::const_iterator word, Words::const_iterator end) {
  std::vector<Words> parameters(1);
  for (; word != end && *word != ")"; ++word) {
    if (*word == "#" || *word == "(") return {};
    if (*word == ",") {
      parameters.emplace_back();
    } else {
      parameters.back().push_back(*word);
    }
  }
  const auto isOneWord = [](const Words& parameter) { return parameter.size() < 2; };
  if (word == end || std::any_of(parameters.begin(), parameters.end(), isOneWord)) return {};
  return parameters;
}

bool fits(const KernelArgument& argument, const Words& parameter) {
  const bool isPointer = contains(parameter, {"*"}) || contains(parameter, {"["});
  const bool isLocal = contains(parameter, {"local"}) || contains(parameter, {"__local"});
  if (argument.kind == Kind::Local) {
    return !contains(parameter, {"global"}) && !contains(parameter, {"__global"});
  }
  if (isLocal || (isPointer && argument.kind == Kind::Value)) return false;
  for (const std::string_view word : parameter) {
    if (word.starts_with("image") && word.ends_with("_t")) return false;
    const auto declared = ElementType::named(word);
    if (!declared) continue;
    const ScalarType& scalar = *argument.type.scalar;
    const bool alike =
        declared->scalar->bytes == scalar.bytes && declared->scalar->isReal() == scalar.isReal();
    // A pointer to bytes may stand for anything.
    if (argument.kind == Kind::Buffer) return isPointer && (alike || declared->bytes() == 1);
    return alike && declared->lanes == argument.type.lanes;
  }
  return true;
}

std::string describeArgument(const KernelArgument& argument) {
  if (argument.kind == Kind::Local) return "local memory";
  return (argument.kind == Kind::Buffer ? "a buffer of " : "one ") + argument.type.name();
}

}  // namespace

Signature::Signature(std::string_view source, const Field& name) : kernel_(name.text()) {
  const Words words = wordsOf(source);
  std::vector<std::string> functions;
  for (std::size_t i = 0; i + 2 < words.size(); ++i) {
    if (words[i] != "void" || words[i + 2] != "(") continue;
    functions.emplace_back(words[i + 1]);
    if (words[i + 1] == kernel_) parameters_ = parametersFrom(words.begin() + i + 3, words.end());
  }
  if (std::count(functions.begin(), functions.end(), kernel_) > 1) parameters_.clear();
  const bool mayBeHidden = contains(words, {"#", "#"}) || contains(words, {"#", "include"});
  if (mayBeHidden || contains(words, {kernel_})) return;
  name.reject(fmt::format(
      "the file has no kernel {}{}", quotedCell(kernel_),
      functions.empty() ? "" : "; did you mean '" + nearestChoice(kernel_, functions) + "'?"));
}

void Signature::requireFit(const std::vector<KernelArgument>& arguments, const Field& list) const {
  if (parameters_.empty()) return;
  if (arguments.size() != parameters_.size()) {
    list.reject(fmt::format("'args' has {} entries, and {} takes {}", arguments.size(), kernel_,
                            parameters_.size()));
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (fits(arguments[i], parameters_[i])) continue;
    rejectLine(arguments[i].line, "this is {}, and {} takes {} here",
               describeArgument(arguments[i]), kernel_,
               quotedCell(fmt::to_string(fmt::join(parameters_[i], " "))));
  }
}

}  // namespace clgauge
