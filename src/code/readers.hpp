#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "code/disassembly.hpp"

// One reader for each kind of binary. Each fills in what it finds of the kernel that `kernel`
// names, or throws UnreadableCode.
namespace clgauge::assembly {

// Tells the kind by its contents. `options` are those of the build.
void readBinary(std::string_view binary, std::string_view options, KernelCode& kernel);

void readCpuObject(std::string_view object, std::string_view instructionSet, KernelCode& kernel);
void readAmdObject(std::string_view object, KernelCode& kernel);
void readIntelGpuBinary(std::string_view binary, KernelCode& kernel);
void readPtx(std::string_view ptx, std::string_view options, KernelCode& kernel);

// From what `objdump -t -d -r -w` printed.
Disassembly parseObjdump(std::string_view text, std::string_view instructionSet);
// Its data ends with the directives that steer the compilation of `kernel`.
Disassembly parsePtx(std::string_view ptx, const std::string& kernel);
// From what `nvdisasm` printed.
Disassembly parseSass(std::string_view text);
// From what `ocloc disasm` wrote for one kernel, which becomes the function "kernel".
Disassembly parseIntelAssembly(std::string_view text);
// From what `ptxas -v` printed, or NVIDIA's driver under -cl-nv-verbose.
CodeFigures figuresInPtxasLog(std::string_view log, const std::string& kernel);

// The lines of `objdump -s` for constants and initialised variables, by address.
std::vector<std::pair<std::uint64_t, std::string>> dataInDump(std::string_view text);

// The whole numbers of one kernel in a GPU's YAML metadata, by key less any leading dot. A "size"
// goes by the "type" before it, as in "scratch_size".
CodeFigures kernelMetadata(std::string_view yaml, const std::string& kernel);

}  // namespace clgauge::assembly
