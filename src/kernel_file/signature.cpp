#include "kernel_file/signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"
#include "kernel_file/description.hpp"
#include "kernel_file/spirv.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

using Words = std::vector<std::string_view>;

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

// Nothing unless it is qualifiers, one type and a name: any other word may be a macro.
std::optional<Declaration> declarationOf(const Words& words) {
  const Words qualifiers = {"const",     "restrict",   "volatile",   "private", "struct",
                            "read_only", "write_only", "read_write", "unsigned"};
  Declaration declaration{.text = fmt::to_string(fmt::join(words, " "))};
  Words others;
  for (const std::string_view word : words) {
    const std::string_view bare = word.substr(word.starts_with("__") ? 2 : 0);
    if (word == "*") {
      declaration.isPointer = true;
    } else if (bare == "global" || bare == "constant") {
      declaration.space = Declaration::Space::Global;
    } else if (bare == "local") {
      declaration.space = Declaration::Space::Local;
    } else if (!contains(qualifiers, {bare})) {
      others.push_back(word);
    }
  }
  if (others.size() != 2 || !isMadeOf(others[0]) || !isMadeOf(others[1])) return std::nullopt;
  declaration.type = others[0];
  return declaration;
}

// From just after the opening bracket.
std::optional<Signature> signatureFrom(Words::const_iterator word, Words::const_iterator end) {
  Signature signature;
  for (Words parameter; word != end; ++word) {
    if (*word != "," && *word != ")") {
      parameter.push_back(*word);
      continue;
    }
    const auto declaration = declarationOf(std::exchange(parameter, {}));
    if (!declaration) break;
    signature.push_back(*declaration);
    if (*word == ")") return signature;
  }
  return std::nullopt;
}

bool isImageType(std::string_view type) {
  return std::ranges::count(imageKinds(), type, &ImageKind::name) > 0;
}

bool areAlike(const ScalarType& one, const ScalarType& other) {
  return one.bytes == other.bytes && one.isReal() == other.isReal();
}

bool fitsPointer(const KernelArgument& buffer, const Layout& layout, const Declaration& declared) {
  const auto pointee = ElementType::named(declared.type);
  if (!buffer.type) return layout.bytes == declared.bytes.value_or(layout.bytes);
  // A pointer to bytes may stand for anything.
  return !pointee || pointee->bytes() == 1 || areAlike(*pointee->scalar, *buffer.type->scalar);
}

bool fitsValue(const KernelArgument& value, const Declaration& declared) {
  const auto type = ElementType::named(declared.type);
  if (!type) {
    return !declared.hasBuiltInType() &&
           value.value.size() == declared.bytes.value_or(value.value.size());
  }
  return value.value.size() == type->bytes() &&
         (!value.type || areAlike(*value.type->scalar, *type->scalar));
}

bool fits(const KernelArgument& argument, const Declaration& declared,
          const std::vector<KernelMemory>& memory) {
  using enum KernelArgument::Kind;
  // A typedef may stand for a pointer, an image or a sampler.
  const bool isUnknown = !declared.isPointer && !declared.hasBuiltInType() && !declared.bytes;
  const bool isLocal = declared.space == Declaration::Space::Local;
  switch (argument.kind) {
    case Local:
      return isLocal || (isUnknown && declared.space == Declaration::Space::Private);
    case Null:
      return !isLocal && (isUnknown || declared.isPointer);
    case Buffer:
      return !isLocal && (isUnknown || declared.isPointer) &&
             fitsPointer(argument, memory[argument.memory].layout, declared);
    case Image:
      return isUnknown || declared.type == memory[argument.memory].image->kind->name;
    case Sampler:
      return isUnknown || declared.type == "sampler_t";
    case Value:
      break;
  }
  return !declared.isPointer && declared.space == Declaration::Space::Private &&
         fitsValue(argument, declared);
}

std::string describe(const KernelArgument& argument, const std::vector<KernelMemory>& memory) {
  using enum KernelArgument::Kind;
  switch (argument.kind) {
    case Local:
      return "local memory";
    case Null:
      return "a null buffer";
    case Buffer:
      if (argument.type) return "a buffer of " + argument.type->name();
      return fmt::format("a buffer of {}-byte structures", memory[argument.memory].layout.bytes);
    case Image:
      return fmt::format("an {}", memory[argument.memory].image->kind->name);
    case Sampler:
      return "a sampler";
    case Value:
      break;
  }
  if (argument.type) return "one " + argument.type->name();
  return fmt::format("a value of {} bytes", argument.value.size());
}

}  // namespace

bool Declaration::hasBuiltInType() const {
  return ElementType::named(type) || isImageType(type) || type == "sampler_t" || type == "void";
}

void requireCount(const KernelLaunch& launch, std::size_t parameters) {
  if (launch.arguments.size() == parameters) return;
  rejectLine(launch.argumentsLine, "'args' has {} entries, and {} takes {}",
             launch.arguments.size(), launch.kernel, parameters);
}

void requireFit(const KernelLaunch& launch, const Signature& signature,
                const std::vector<KernelMemory>& memory) {
  requireCount(launch, signature.size());
  for (std::size_t position = 0; position < signature.size(); ++position) {
    const KernelArgument& argument = launch.arguments[position];
    const Declaration& declared = signature[position];
    if (fits(argument, declared, memory)) continue;
    rejectLine(argument.line, "this is {}, and {} takes '{}'{} as argument {}",
               describe(argument, memory), launch.kernel, printable(declared.text),
               declared.bytes ? fmt::format(", of {} bytes,", *declared.bytes) : "", position);
  }
}

SourceSignatures::SourceSignatures(const ProgramText& program) : words_(wordsOf(program.code)) {
  if (!program.spirv.empty()) moduleKernels_ = kernelsOfSpirv(program.spirv);
  mayHideKernels_ = contains(words_, {"#", "#"}) || contains(words_, {"#", "include"});
  for (std::size_t i = 0; i + 2 < words_.size(); ++i) {
    if (words_[i] != "void" || words_[i + 2] != "(") continue;
    const auto [function, isNew] = functions_.try_emplace(std::string(words_[i + 1]));
    function->second = isNew ? signatureFrom(words_.begin() + i + 3, words_.end()) : std::nullopt;
  }
}

bool SourceSignatures::requireFit(const KernelLaunch& launch, const std::string& options,
                                  const std::vector<KernelMemory>& memory) const {
  const std::string& name = launch.kernel;
  if (std::ranges::count(moduleKernels_, name) > 0) return false;
  const auto function = functions_.find(name);
  if (function != functions_.end() && function->second) {
    clgauge::requireFit(launch, *function->second, memory);
    return std::ranges::all_of(*function->second, &Declaration::hasBuiltInType);
  }
  if (mayHideKernels_ || contains(words_, {name}) || options.find(name) != options.npos) {
    return false;
  }
  std::vector<std::string> names = moduleKernels_;
  for (const auto& each : functions_) names.push_back(each.first);
  rejectLine(launch.kernelLine, "the file has no kernel {}{}", quotedCell(name),
             didYouMean(name, names));
}

}  // namespace clgauge
