#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernel_file/description.hpp"
#include "kernel_file/kernel_file.hpp"

namespace clgauge {

// How the source declares the kernel that `name` names, so that a description that doesn't fit is
// refused before a driver sees it. Where a macro hides the declaration, everything fits.
class Signature {
 public:
  // Both throw InputError, naming the line.
  Signature(std::string_view source, const Field& name);
  void requireFit(const std::vector<KernelArgument>& arguments, const Field& list) const;

 private:
  std::string kernel_;
  std::vector<std::vector<std::string_view>> parameters_;  // the words of each; none if not known
};

}  // namespace clgauge
