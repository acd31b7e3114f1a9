#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "code/code_change.hpp"
#include "code/instruction_sets.hpp"
#include "code/listing.hpp"
#include "code/profile.hpp"
#include "code/readers.hpp"
#include "code/timed_kernels.hpp"
#include "common/text.hpp"
#include "metric/pocl_libraries.hpp"
#include "support/run.hpp"

namespace clgauge::assembly {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Its lines have '|' between them.
KernelCode kernelIn(std::string_view instructionSet, const std::string& lines) {
  return {.name = "k",
          .group = {64},
          .instructionSet = std::string(instructionSet),
          .lines = split("kernel:|" + lines, '|')};
}

CodeChange changeBetween(const KernelCode& before, const KernelCode& after) {
  return compareCode({{before}}, {{after}});
}

std::vector<std::string> innerLoopIn(const std::string& lines) {
  const KernelCode kernel = kernelIn(kX86, lines);
  std::vector<std::string> loop;
  for (const std::size_t line : profileOf(kernel).innerLoopLines)
    loop.push_back(kernel.lines[line]);
  return loop;
}

TEST(CodeEffects, EachInstructionSetsAccessesAreToldApart) {
  using enum Work;
  const std::tuple<std::string_view, const char*, std::vector<Operation>> cases[] = {
      {kX86, "vmovups YMMWORD PTR [rax+rcx*4],ymm0", {{Store, 32}}},
      {kX86, "vpextrd DWORD PTR [r8],xmm2,0x1", {{Store, 4}}},
      {kX86, "vaddps zmm0,zmm1,ZMMWORD PTR [rdi]", {{Load, 64}, {VectorOperation, 64}}},
      {kX86, "vaddss xmm0,xmm1,xmm2", {}},
      {kX86, "add DWORD PTR [rax],0x1", {{Store, 4}, {Load, 4}}},
      {kX86, "cmp QWORD PTR [rax],0x1", {{Load, 8}}},
      {kX86, "lea rax,[rdi+0x8]", {}},
      {kX86, "mov QWORD PTR [rsp+0x8],rax", {{StackAccess}}},
      {kX86, "lock add DWORD PTR [rax],ecx", {{Atomic}}},
      {kX86, "vpgatherdd ymm0,DWORD PTR [rax+ymm1*4],ymm2", {{Gather}}},
      {kArm, "stp q0, q1, [x0]", {{Store, 16}, {Store, 16}}},
      {kArm, "ldr w1, [sp, #8]", {{StackAccess}}},
      {kArm, "fmla v0.4s, v1.4s, v2.4s", {{VectorOperation, 16}}},
      {kPtx, "@%p1 ld.global.nc.v4.f32 {%f1, %f2, %f3, %f4}, [%rd1]", {{Load, 16}}},
      {kPtx, "st.volatile.global.u8 [%rd1], %rs1", {{Store, 1}}},
      {kPtx, "ld.param.u64 %rd1, [param_0]", {}},
      {kPtx, "st.local.f32 [%rd1], %f1", {{StackAccess}}},
      {kSass, "@!P0 STG.E.128 desc[UR6][R2.64], R8", {{Store, 16}}},
      {kSass, "LDG.E.U8.CONSTANT R0, [R2.64]", {{Load, 1}}},
      {kSass, "STL [R1+0x4], R0", {{StackAccess}}},
      {kSass, "LDC R1, c[0x0][0x28]", {}},
      {kAmdGpu, "global_load_dwordx4 v[0:3], v4, s[0:1]", {{Load, 16}}},
      {kAmdGpu, "global_store_b64 v0, v[1:2], s[0:1]", {{Store, 8}}},
      {kAmdGpu, "scratch_store_b32 off, v1, s32", {{StackAccess}}},
      {kIntelGpu, "send.ugm (32|M0) r2 r4 // wr:4+0, rd:8; load.ugm.d32x4.a64", {{Load, 16}}},
      {kIntelGpu,
       "send.dc1 (16|M0) null // wr:2+2, rd:0; untyped surface write with x",
       {{Store, 4}}},
      {kIntelGpu, "(W) send.gtwy (8|M0) null {EOT} // wr:1+0, rd:0; end of thread", {}},
  };
  for (const auto& [instructionSet, text, operations] : cases) {
    EXPECT_EQ(effectOf(instructionSet, Instruction(text)).operations, operations) << text;
  }
}

TEST(InnerLoop, IsTheNestedOneBeforeALongerOneThatStandsAlone) {
  EXPECT_THAT(innerLoopIn("L1:|inc a|inc b|inc c|jne L1|L2:|inc d|L3:|inc e|jne L3|jne L2|ret"),
              ElementsAre("L3:", "inc e", "jne L3"));
}

TEST(InnerLoop, IsTheUnrolledOneAndNotItsRemainder) {
  EXPECT_THAT(innerLoopIn("L1:|inc a|jne L1|L2:|inc b|inc b|inc b|jne L2|ret"),
              AllOf(Contains("inc b"), Not(Contains("inc a"))));
}

TEST(InnerLoop, IsNotAJumpBackToAnExit) {
  EXPECT_THAT(innerLoopIn("je L2|L1:|ret|L2:|inc a|jmp L1"), IsEmpty());
}

TEST(InnerLoop, IsNotThePathThatSkipsTheBody) {
  EXPECT_THAT(innerLoopIn("L1:|inc a|je L1|inc b|inc b|inc b|inc b|jne L1|ret"), Contains("inc b"));
}

TEST(CodeDifferences, CountTheStoresOfTheInnerLoop) {
  const CodeChange change = changeBetween(
      kernelIn(kX86, "L1:|vmovups YMMWORD PTR [rax],ymm0|jne L1|ret"),
      kernelIn(kX86, "L1:|mov DWORD PTR [rax],ecx|mov DWORD PTR [rbx],ecx|jne L1|ret"));
  EXPECT_EQ(change.same, false);
  EXPECT_THAT(change.summary().front(), AllOf(HasSubstr("1 vector"), HasSubstr("2 scalar")));
}

TEST(CodeDifferences, SeeTheWorkGroupsLoopMoveInside) {
  const KernelCode outside = kernelIn(kX86, "L1:|inc a|L2:|dec b|jne L2|cmp a,0x40|jne L1|ret");
  KernelCode inside = kernelIn(kX86, "L1:|dec b|L2:|inc a|cmp a,0x40|jne L2|test b,b|jne L1|ret");
  EXPECT_THAT(changeBetween(outside, inside).differences.front(), HasSubstr("counts to 64"));
  inside.group = {32};
  EXPECT_THAT(changeBetween(outside, inside).differences, Not(Contains(HasSubstr("counts to"))));
}

TEST(CodeDifferences, AreNeverEmptyWhereTheCodeDiffers) {
  const KernelCode kernel = kernelIn(kX86, "inc a|dec b|ret");
  KernelCode otherData = kernel;
  otherData.data = {"01"};
  for (const KernelCode& other : {kernelIn(kX86, "dec b|inc a|ret"), otherData,
                                  kernelIn(kX86, "inc a|inc b|ret"), kernelIn(kArm, "ret")}) {
    const CodeChange change = changeBetween(kernel, other);
    EXPECT_EQ(change.same, false);
    EXPECT_THAT(change.differences, Not(IsEmpty()));
  }
  EXPECT_EQ(changeBetween(kernel, kernel).same, true);
  EXPECT_THAT(changeBetween(kernel, kernel).differences, IsEmpty());
}

TEST(CodeDifferences, ClaimNothingOfCodeThatWasNotRead) {
  const KernelCode unread{.figures = {{"local_bytes", 0}}, .missing = "install it"};
  KernelCode other = unread;
  other.figures["local_bytes"] = 96;
  const CodeChange change = changeBetween(unread, other);
  EXPECT_EQ(change.same, std::nullopt);
  EXPECT_THAT(change.summary(), ElementsAre(HasSubstr("0 to 96"), HasSubstr("install it")));
  EXPECT_EQ(compareCode({}, {}).same, std::nullopt);
}

TEST(CodeDifferences, TrustNvidiasDriverOverTheSamePtx) {
  KernelCode before = kernelIn(kPtx, "ret");
  before.finishedBy = "570";
  KernelCode after = before;
  after.finishedBy = "580";
  EXPECT_EQ(changeBetween(before, after).same, std::nullopt);
  before.figures["spill_bytes"] = 0;
  after.figures["spill_bytes"] = 96;
  EXPECT_EQ(changeBetween(before, after).same, false);
}

TEST(CodeFiguresOfARow, AddUpSizesAndKeepTheGreatestNeed) {
  const RowCode code{
      {{.figures = {{"bytes", 10}, {"registers", 8}, {"max_group_size", 256}}},
       {.figures = {
            {"bytes", 20}, {"registers", 4}, {"max_group_size", 64}, {"instructions", 1}}}}};
  EXPECT_EQ(figuresOf(code),
            (CodeFigures{{"bytes", 30}, {"registers", 8}, {"max_group_size", 64}}));
}

// A kernel that calls a helper and a library, and reads a constant.
std::string posedObjdump(const std::string& name, unsigned at, const std::string& library) {
  return fmt::format(
      "SYMBOL TABLE:\n"
      "0000000000000000         *UND*\t0000000000000000 {5}@GLIBC_2.2.5\n"
      "{1:016x} g     F .text\t0000000000000020 {0}\n"
      "{3:016x} l     F .text\t0000000000000001 {0}_helper\n\n"
      "Disassembly of section .text:\n\n"
      "{1:016x} <{0}>:\n"
      "  {1:x}:\tc5 fa 10 05 00 \tvmovss xmm0,DWORD PTR [rip+0x{1:x}]   # {4:x} <{0}+0x1000>\n"
      "  {2:x}:\t90 \tnop\n"
      "  {2:x}:\te8 00 \tcall   {3:x} <{0}_helper>\n"
      "  {2:x}:\te8 00 \tcall   10 <{5}@plt>\n"
      "  {2:x}:\t75 f0 \tjne    {2:x} <{0}+0x5>\n"
      "  {2:x}:\tc3 \tret\n\n"
      "{3:016x} <{0}_helper>:\n"
      "  {3:x}:\tc3 \tret\n\n"
      "0000000000009000 <unused_{0}>:\n"
      "  9000:\t0f 0b \tud2\n",
      name, at, at + 5, at + 32, at + 0x1000, library);
}

KernelCode kernelOfProgram(const Disassembly& program, const std::string& name) {
  KernelCode kernel;
  program.copyKernel(name, kernel);
  return kernel;
}

TEST(CpuCode, LosesItsNamesAndAddressesButNotWhatItCalls) {
  const auto read = [](const std::string& name, unsigned at, const std::string& library) {
    return kernelOfProgram(parseObjdump(posedObjdump(name, at, library), kX86), name);
  };
  const KernelCode kernel = read("blur", 0x1000, "sinf");
  EXPECT_THAT(kernel.lines,
              ElementsAre("kernel:", "vmovss xmm0,DWORD PTR [data1]", "L1:", "call function1",
                          "call sinf", "jne L1", "ret", "function1:", "ret"));
  EXPECT_EQ(kernel.figures.at("bytes"), 13);
  EXPECT_THAT(kernel.missing, HasSubstr("sinf"));
  EXPECT_EQ(changeBetween(kernel, read("call", 0x2340, "sinf")).same, true);
  EXPECT_EQ(changeBetween(kernel, read("blur", 0x1000, "cosf")).same, false);
}

TEST(CpuCode, OnArmLosesBothHalvesOfAnAddress) {
  const auto read = [](unsigned offset) {
    const std::string text = fmt::format(
        "Disassembly of section .text:\n0000000000000400 <k>:\n"
        " 400:\t90000008 \tadrp\tx8, 0 <k-0x400>\n"
        " 404:\t3dc00100 \tldr\tq0, [x8, #{}]\n"
        " 408:\t54ffffe1 \tb.ne\t404 <k+0x4>  // b.any\n",
        offset);
    return kernelOfProgram(parseObjdump(text, kArm), "k");
  };
  EXPECT_EQ(read(16).lines, read(48).lines);
  EXPECT_EQ(profileOf(read(16)).innerLoop.instructions, 2);
}

std::string posedPtx(const std::string& name, int stamp) {
  return fmt::format(
      "// Build {1}\n.version 7.{1}\n.target sm_80, texmode_independent\n.address_size 64\n"
      ".entry {0}(\n .param .u64 .ptr .global .align 4 {0}_param_0\n)\n.reqntid 64, 1, 1\n{{\n"
      " .reg .b64 %rd<2>;\n .reg .b32 %r<2>;\n .reg .pred %p<2>;\n"
      " .shared .align 4 .b8 {0}_tile[256];\n"
      " ld.param.u64 %rd1, [{0}_param_0];\n"
      "$L__BB{1}_1:\n ld.volatile.shared.u32 %r1, [{0}_tile];\n st.global.u32 [%rd1], %r1;\n"
      " {{ setp.eq.u32 %p1,\n %r1, 0; }}\n @%p1 bra $L__BB{1}_1;\n ret;\n}}\n",
      name, stamp);
}

KernelCode kernelOfBinary(const std::string& name, const std::string& binary) {
  const TemporaryFolder folder;
  test::writeFile(folder.path() / "k.bin", binary);
  return readKernelCode({.known = {.name = name}, .binary = "k.bin"}, folder.path());
}

// This holds whether or not NVIDIA's tools are there to turn it into machine code.
TEST(NvidiaCode, LosesItsNamesAndStamps) {
  const KernelCode kernel = kernelOfBinary("blur", posedPtx("blur", 0) + '\0');
  EXPECT_EQ(profileOf(kernel).innerLoop.operations.at({Work::Store, 4}), 1);
  EXPECT_EQ(changeBetween(kernel, kernelOfBinary("other", posedPtx("other", 1))).same, true);
}

TEST(NvidiaCode, HasTheRegistersAndSpillsOfItsOwnKernel) {
  const std::string log =
      "ptxas info    : Compiling entry function 'first' for 'sm_90'\n"
      "    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads\n"
      "ptxas info    : Used 10 registers\n"
      "ptxas info    : Compiling entry function 'k' for 'sm_90'\n"
      "ptxas         .     104 bytes stack frame, 96 bytes spill stores, 80 bytes spill loads\n"
      "ptxas info    : Used 24 registers, 1024 bytes smem\n";
  EXPECT_EQ(figuresInPtxasLog(log, "k"),
            (CodeFigures{{"registers", 24}, {"spill_bytes", 96}, {"stack_bytes", 104}}));
  EXPECT_THAT(figuresInPtxasLog(log, "absent"), IsEmpty());
}

constexpr const char* kPosedSass =
    ".section .text.k,\"ax\",@progbits\n.type k,@function\nk:\n"
    "/*0000*/ S2R R0, SR_TID.X ;\n.L_x_7:\n/*0010*/ STL [R1], R0 ;\n"
    "/*0020*/ @P0 BRA `(.L_x_7) ;\n/*0030*/ EXIT ;\n"
    ".L_x_8:\n/*0040*/ BRA `(.L_x_8);\n/*0050*/ NOP;\n";

TEST(NvidiaCode, EndsBeforeItsPadding) {
  EXPECT_THAT(
      kernelOfProgram(parseSass(kPosedSass), "k").lines,
      ElementsAre("kernel:", "S2R R0, SR_TID.X", "L1:", "STL [R1], R0", "@P0 BRA `(L1)", "EXIT"));
}

TEST(GpuMetadata, IsThatOfTheKernelAndNotOfAnArgumentOfItsName) {
  const std::string yaml =
      "amdhsa.kernels:\n  - .args:\n      - .name: k\n    .name: first\n    .vgpr_count: 3\n"
      "  - .agpr_count: 0\n    .name: k\n    .vgpr_count: 40\namdhsa.version:\n  - 1\n";
  EXPECT_EQ(kernelMetadata(yaml, "k"), (CodeFigures{{"agpr_count", 0}, {"vgpr_count", 40}}));
}

TEST(DamagedCode, IsNeverTakenForCode) {
  std::string elf = test::readFile("/proc/self/exe").substr(0, 4096);
  elf[16] = 3;  // a library
  for (const std::string& binary :
       {std::string(), std::string("poclbin"), elf, elf.substr(0, 20),
        std::string(".target sm_80 .entry k("), std::string(999, 'x')}) {
    const KernelCode kernel = kernelOfBinary("k", binary);
    EXPECT_THAT(kernel.lines, IsEmpty());
    EXPECT_NE(kernel.missing, "");
  }
}

TEST(DamagedCode, GivesAKernelThatEqualsItselfOrARefusal) {
  const std::pair<std::string, std::function<Disassembly(const std::string&)>> readers[] = {
      {posedObjdump("k", 0x1000, "sinf"), [](auto& text) { return parseObjdump(text, kX86); }},
      {posedObjdump("k", 0x1000, "sinf"), [](auto& text) { return parseObjdump(text, kArm); }},
      {posedPtx("k", 0), [](auto& text) { return parsePtx(text, "k"); }},
      {kPosedSass, [](auto& text) { return parseSass(text); }}};
  std::mt19937 random(26);
  for (const auto& [whole, parse] : readers) {
    int read = 0;
    for (int trial = 0; trial < 150; ++trial) {
      std::string text = whole;
      for (int cut = 0; cut < 3; ++cut) {
        text.replace(random() % text.size(), random() % 8,
                     whole.substr(random() % whole.size(), random() % 8) + char(random()));
      }
      try {
        const KernelCode kernel = kernelOfProgram(parse(text), "k");
        EXPECT_EQ(changeBetween(kernel, kernel).same, true) << text;
        EXPECT_EQ(listingOf(kernel).find('\x1b'), std::string::npos);
        ++read;
      } catch (const UnreadableCode&) {
      }
    }
    EXPECT_GT(read, 50);
  }
}

TEST(PoclLibrary, IsThatOfTheLaunchsShape) {
  const auto fitting = [](const std::vector<std::string>& shapes, const SeenLaunch& launch) {
    std::vector<std::filesystem::path> files;
    for (const std::string& shape : shapes) files.emplace_back("cache/k/" + shape + "/k.so");
    std::vector<std::string> fit;
    for (const auto& file : librariesFitting(files, launch))
      fit.push_back(file.parent_path().filename());
    return fit;
  };
  const std::vector<std::string> all = {"0-0-0", "64-1-1-goffs0-smallgrid", "64-1-1-goffs0",
                                        "64-1-1-smallgrid", "8-8-1-goffs0-smallgrid"};
  EXPECT_THAT(fitting(all, {.global = 128, .local = 64}), ElementsAre(all[1]));
  EXPECT_THAT(fitting(all, {.global = 65536, .local = 64}), ElementsAre(all[2]));
  EXPECT_THAT(fitting(all, {.global = 128, .local = 64, .offset = 1}), ElementsAre(all[3]));
  EXPECT_THAT(fitting(all, {.global = {8, 16}}), ElementsAre(all[4]));
  EXPECT_THAT(fitting({"0-0-0"}, {.global = 128, .local = 64}), ElementsAre("0-0-0"));
}

}  // namespace
}  // namespace clgauge::assembly
