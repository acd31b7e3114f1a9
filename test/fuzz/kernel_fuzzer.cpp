#include <cstdint>
#include <cstdlib>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "kernel_file/contents.hpp"
#include "kernel_file/output_check.hpp"

// A kernel file is refused in one printable line, or gives rows whose names and arguments work.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clgauge;
  try {
    const KernelFile file = parseKernelFile(decodeText({data, data + size}), "/no/such/folder/k.cl",
                                            ExpectFiles::Check);
    for (const KernelRow& row : file.rows) {
      const RowName name{file.name, row.parameters};
      if (RowName::parse(name.full()).parameters != row.parameters) std::abort();
      for (const KernelMemory& memory : row.memory) {
        std::vector<std::byte> element(memory.layout.bytes);
        fillMemory(memory, element);
        const LaunchedContents launch = {element, element};
        if (coverageOf(memory, launch, launch).finite != 0) std::abort();
        firstDifference(memory, withUnchangedAltered(memory, launch), element);
      }
    }
  } catch (const InputError& error) {
    if (printable(error.what()) != error.what()) std::abort();
  }
  return 0;
}
