#include <cstdint>
#include <cstdlib>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "kernel_file/contents.hpp"

// A kernel file is refused in one printable line, or gives rows whose names and arguments work.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clgauge;
  try {
    const KernelFile file = parseKernelFile(decodeText({data, data + size}), "/no/such/folder/k.cl",
                                            ExpectFiles::Check);
    for (const KernelRow& row : file.rows) {
      const RowName name{file.name, row.parameters};
      if (RowName::parse(name.full()).parameters != row.parameters) std::abort();
      for (const KernelArgument& argument : row.arguments) {
        if (argument.kind == KernelArgument::Kind::Local) continue;
        std::vector<std::byte> element(argument.type.bytes());
        fillArgument(argument, 0, element);
        if (ExpectedValues(argument, element).lastDifference(element)) std::abort();
      }
    }
  } catch (const InputError& error) {
    if (printable(error.what()) != error.what()) std::abort();
  }
  return 0;
}
