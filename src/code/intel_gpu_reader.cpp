#include "code/instruction_sets.hpp"
#include "code/readers.hpp"
#include "code/tools.hpp"
#include "common/text.hpp"

namespace clgauge::assembly {

Disassembly parseIntelAssembly(std::string_view text) {
  Disassembly program;
  program.instructionSet = kIntelGpu;
  program.beginFunction("kernel");
  for (const std::string& untidy : split(text, '\n')) {
    const std::string line = tidied(untidy);
    if (line.empty() || line.starts_with("//")) continue;
    if (line.ends_with(':')) {
      program.addLabel(line.substr(0, line.size() - 1));
    } else {
      program.addInstruction(line, mentions(line, "Compacted") ? 8 : 16);
    }
  }
  return program;
}

void readIntelGpuBinary(std::string_view binary, KernelCode& kernel) {
  namespace fs = std::filesystem;
  const Workshop workshop;
  const fs::path folder = workshop.pathOf("parts");
  fs::create_directory(folder);
  const std::string said =
      workshop.run({"ocloc", "intel-ocloc, or on Debian 12 intel-opencl-icd"},
                   {"disasm", "-file", workshop.write("binary", binary), "-dump", folder});

  if (fs::exists(folder / ".ze_info")) {
    const CodeFigures metadata = kernelMetadata(readCodeFile(folder / ".ze_info"), kernel.name);
    for (const auto& [theirs, ours] : {std::pair{"grf_count", "registers"},
                                       {"simd_size", "simd_width"},
                                       {"spill_size", "spill_bytes"},
                                       {"scratch_size", "stack_bytes"},
                                       {"slm_size", "local_bytes"}}) {
      if (metadata.contains(theirs)) kernel.figures.emplace(ours, metadata.at(theirs));
    }
  }
  // The names of today's format, and of the one before it.
  for (const std::string& name :
       {".text." + kernel.name + ".asm", kernel.name + "_KernelHeap.asm"}) {
    if (!fs::exists(folder / name)) continue;
    return parseIntelAssembly(readCodeFile(folder / name)).copyKernel("kernel", kernel);
  }
  throw UnreadableCode(mentions(said, "load iga")
                           ? "ocloc lacks its disassembler; install libigc-dev"
                           : "ocloc found no code for the kernel");
}

}  // namespace clgauge::assembly
