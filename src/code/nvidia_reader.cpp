#include <fmt/format.h>

#include <map>
#include <utility>

#include "code/instruction_sets.hpp"
#include "code/readers.hpp"
#include "code/tools.hpp"
#include "common/text.hpp"

namespace clgauge::assembly {
namespace {

constexpr const char* kCudaTools = "/usr/local/cuda/bin";

// A statement may span lines, and inline assembly may put several on one.
class PtxParser {
 public:
  explicit PtxParser(std::string_view ptx) {
    program.instructionSet = kPtx;
    for (const std::string& line : split(ptx, '\n')) {
      const std::string_view code = trimmed(textBefore(line, "//"));
      // These end with their line, and say nothing of the code.
      if (startsWithAny(code,
                        {".version", ".target", ".address_size", ".file", ".loc\t", ".loc "})) {
        continue;
      }
      for (const char letter : code) take(letter);
      take(' ');
    }
  }

  Disassembly program;
  std::map<std::string, std::string> settings;  // of each kernel, such as ".reqntid 256, 1, 1"

 private:
  void take(char letter) {
    constexpr std::size_t kLongestStart = 256;
    const std::string_view start = std::string_view(pending_).substr(0, kLongestStart);
    const bool declaresFunction =
        letter == '{' && (mentions(start, ".entry") || mentions(start, ".func"));
    if (declaresFunction) return beginFunction(tidied(std::exchange(pending_, {})));
    if (letter == ';') return addStatement(tidied(std::exchange(pending_, {})));
    if (pending_.empty() && mentions("{} \t", {&letter, 1})) return;
    // An opcode may have "::" in it, but only after a dot.
    if (letter == ':' && start.find_first_of(". ") == std::string::npos) {
      return program.addLabel(std::exchange(pending_, {}));
    }
    pending_ += letter;
  }

  // ".func (.param .b32 result) name(.param .b32 name_param_0)"
  void beginFunction(const std::string& head) {
    std::string_view rest = trimmed(textAfter(head, mentions(head, ".entry") ? ".entry" : ".func"));
    if (rest.starts_with('(')) rest = textAfter(rest, ")");
    function_ = trimmed(textBefore(rest, "("));
    program.beginFunction(function_);
    settings[function_] = tidied(textAfterLast(head, ")"));
  }

  void addStatement(const std::string& statement) {
    if (statement.empty()) return;
    // Parameters are named as in "scale_param_0".
    const auto withoutFunction = [&](const std::string& word) {
      return word.starts_with(function_ + "_param_") ? word.substr(function_.size() + 1) : word;
    };
    if (!statement.starts_with('.')) {
      return program.addInstruction(withWordsReplaced(statement, withoutFunction), 0);
    }
    if (statement.starts_with(".pragma")) {
      settings[function_] += statement;
      return;
    }
    if (statement.starts_with(".reg") || mentions(statement, ".func")) return;
    const auto words = wordsIn(textBefore(textBefore(statement, "="), "["));
    if (!words.empty()) program.dataNames.insert(words.back());
    if (mentions(statement, "=")) program.data.push_back(tidied(textAfter(statement, "=")));
  }

  std::string pending_;
  std::string function_;
};

// The options that the driver hands on to its own copy of ptxas.
std::vector<std::string> ptxasFlagsIn(std::string_view options) {
  std::vector<std::string> flags;
  for (const auto& [option, flag] :
       {std::pair{"-cl-nv-maxrregcount", "--maxrregcount"}, {"-cl-nv-opt-level", "--opt-level"}}) {
    const std::string_view rest = textAfterLast(options, option);
    const auto value = rest.empty() ? std::nullopt : leadingNumber(rest.substr(1));
    if (value) flags.push_back(fmt::format("{}={}", flag, *value));
  }
  if (mentions(options, "-cl-opt-disable")) flags.emplace_back("--opt-level=0");
  return flags;
}

void readMachineCode(std::string_view ptx, std::vector<std::string> flags, KernelCode& kernel) {
  const Workshop workshop;
  const std::string cubin = workshop.pathOf("code.cubin");
  flags.insert(flags.end(),
               {"-v", "--entry=" + kernel.name, workshop.write("code.ptx", ptx), "-o", cubin});
  workshop.run({"ptxas", "the CUDA toolkit", kCudaTools}, flags);
  const CodeFigures figures = figuresInPtxasLog(workshop.errorsOfLastRun(), kernel.name);
  kernel.figures.insert(figures.begin(), figures.end());
  parseSass(workshop.run({"nvdisasm", "the CUDA toolkit", kCudaTools}, {"-ndf", cubin}))
      .copyKernel(kernel.name, kernel);
}

}  // namespace

Disassembly parsePtx(std::string_view ptx, const std::string& kernel) {
  PtxParser parser(ptx);
  const std::string& settings = parser.settings[kernel];
  if (!settings.empty()) parser.program.data.push_back(settings);
  return std::move(parser.program);
}

Disassembly parseSass(std::string_view text) {
  Disassembly program;
  program.instructionSet = kSass;
  std::string section;
  for (const std::string& untidy : split(text, '\n')) {
    const std::string line = tidied(untidy);
    const std::string_view statement = trimmed(textAfter(line, "*/"));
    if (line.starts_with(".section ")) {
      section = textBefore(textAfter(line, " "), ",");
    } else if (!section.starts_with(".text.")) {
      // The first bank of constants is room for the arguments.
      const bool isData = startsWithAny(section, {".nv.constant", ".nv.global.init"}) &&
                          !section.starts_with(".nv.constant0");
      if (isData && statement.starts_with(".byte")) program.data.emplace_back(statement);
      if (line.ends_with(':')) program.dataNames.insert(line.substr(0, line.size() - 1));
    } else if (line.starts_with(".type ") && line.ends_with("@function")) {
      program.beginFunction(std::string(textBefore(textAfter(line, " "), ",")));
    } else if (line.starts_with(".L") && line.ends_with(':')) {
      program.addLabel(line.substr(0, line.size() - 1));
    } else if (line.starts_with("/*") && !statement.empty()) {
      program.addInstruction(textBefore(statement, ";"), 16);
    }
  }
  return program;
}

CodeFigures figuresInPtxasLog(std::string_view log, const std::string& kernel) {
  const std::string_view ofKernel = textBefore(
      textAfter(log, fmt::format("entry function '{}'", kernel)), "Compiling entry function");
  CodeFigures figures;
  for (const auto& [words, key] : {std::pair{" registers", "registers"},
                                   {" bytes spill stores", "spill_bytes"},
                                   {" bytes stack frame", "stack_bytes"}}) {
    if (!mentions(ofKernel, words)) continue;
    const auto number = leadingNumber(textAfterLast(textBefore(ofKernel, words), " "));
    if (number) figures[key] = *number;
  }
  return figures;
}

void readPtx(std::string_view ptx, std::string_view options, KernelCode& kernel) {
  std::vector<std::string> flags = ptxasFlagsIn(options);
  const std::uint64_t capability = leadingNumber(textAfter(ptx, ".target sm_")).value_or(0);
  const bool isSpecific = mentions(ptx, fmt::format(".target sm_{}a", capability));
  flags.push_back(fmt::format("--gpu-name=sm_{}{}", capability, isSpecific ? "a" : ""));
  Disassembly program = parsePtx(ptx, kernel.name);
  program.data.insert(program.data.end(), flags.begin(), flags.end());
  program.copyKernel(kernel.name, kernel);
  try {
    readMachineCode(ptx, flags, kernel);
  } catch (const UnreadableCode& error) {
    kernel.missing = fmt::format("only the PTX was read: {}", error.what());
  }
}

}  // namespace clgauge::assembly
