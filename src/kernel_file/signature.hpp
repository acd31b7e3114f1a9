#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernel_file/kernel_file.hpp"

// Holds a launch's arguments against the parameters of its kernel.
namespace clgauge {

// One parameter of a kernel, as its source or a driver gives it.
struct Declaration {
  enum class Space { Private, Global, Local };  // constant memory counts as global

  std::string text;  // for messages: "global float* x"
  std::string type;  // without qualifiers and stars; it may be a typedef or a structure
  bool isPointer = false;
  Space space = Space::Private;
  std::optional<std::size_t> bytes;  // of a type that isn't OpenCL's own, if a compiler was asked

  bool hasBuiltInType() const;
};

using Signature = std::vector<Declaration>;

// These throw InputError, naming the line and the argument.
void requireCount(const KernelLaunch& launch, std::size_t parameters);
void requireFit(const KernelLaunch& launch, const Signature& signature,
                const std::vector<KernelMemory>& memory);

// What the text of a program shows of its kernels, so that a description that doesn't fit is
// refused before a driver sees it.
class SourceSignatures {
 public:
  // `program` must outlive it.
  explicit SourceSignatures(const ProgramText& program);

  // Throws InputError for a kernel that is missing, or arguments that don't fit. False where macros
  // or typedefs hide some of the declaration, so that a driver has to be asked.
  bool requireFit(const KernelLaunch& launch, const std::string& options,
                  const std::vector<KernelMemory>& memory) const;

 private:
  std::vector<std::string> moduleKernels_;
  std::vector<std::string_view> words_;
  // Of each function that returns nothing: none where it is not declared once and plainly.
  std::map<std::string, std::optional<Signature>> functions_;
  bool mayHideKernels_ = false;
};

}  // namespace clgauge
