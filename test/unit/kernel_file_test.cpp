#include "kernel_file/kernel_file.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "kernel_file/build_options.hpp"
#include "kernel_file/contents.hpp"
#include "kernel_file/expression.hpp"
#include "kernel_file/output_check.hpp"
#include "kernel_file/spirv.hpp"
#include "support/kernel_texts.hpp"
#include "support/run.hpp"
#include "system/process.hpp"

namespace clgauge::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class KernelFileReader : public testing::Test {
 protected:
  std::filesystem::path at(const std::string& name) const { return folder_.path() / name; }

  KernelFile read(const std::string& text) const {
    writeFile(at("k.cl"), text);
    return readKernelFile(at("k.cl"), ExpectFiles::Check);
  }

  std::string refusalOf(const std::string& text) const try {
    read(text);
    return "it was read";
  } catch (const InputError& error) {
    return error.what();
  }

  // The memory of an output that `keys` describe.
  KernelMemory output(const std::string& keys) const {
    return read(fmt::format("/* clgauge\nkernel = 'a'\nreference = 'b'\nglobal = 1\n"
                            "args = [{{ output = true, {} }}]\n*/ a b",
                            keys))
        .rows[0]
        .memory[0];
  }

  TemporaryFolder folder_;
};

ByteView viewOf(const std::vector<float>& values) { return std::as_bytes(std::span(values)); }

TEST_F(KernelFileReader, AMistakeIsRefusedWithFileLineAndCause) {
  const auto header = [](const KernelEdits& edits) { return editedKernel(edits, kNpyMatrix); };
  writeFile(at("doubles.npy"), npyFile(header({{"f4", "f8"}, {"32,", "16,"}}), floatsTimes(1)));
  writeFile(at("short.npy"), npyFile(kNpyMatrix, "abcd"));
  writeFile(at("small.npy"), npyFile(header({{"32, 32", ""}}), "abcd"));
  writeFile(at("fortran.npy"), npyFile(header({{"False", "True"}}), floatsTimes(1)));
  writeFile(at("text.npy"), "1,2,3");
  writeFile(at("text.spv"), "1,2,3");
  const auto ending = [](const std::string& lines) { return KernelEdits{{"*/", lines + "\n*/"}}; };
  const auto sweep = [&](const std::string& lines) { return ending("[parameters]\n" + lines); };
  const auto input = [](const std::string& entry) {
    return KernelEdits{{R"({ type = "float", count = 1024, fill = "index" })", entry}};
  };
  const auto scalar = [](const std::string& entry) {
    return KernelEdits{{R"({ type = "float", value = 2.5 })", entry}};
  };
  const auto image = [&](const std::string& keys) {
    return input("{ type = 'image2d_t', fill = 0, " + keys + " }");
  };
  const std::string index = "fill = \"index\"";
  const std::vector<std::pair<KernelEdits, std::string>> cases = {
      {{{"clgauge", "mine"}}, "line 1: no description"},
      {{{"[16]", "[16"}}, "line 6: the description is not TOML"},
      {ending("[=]"), "line 12: the description is not TOML"},
      {{{"\"scale\"", "\u201Cscale\u201D"}}, "line 2: the description is not TOML"},
      {{{"local =", "h\u00F6he ="}}, "line 5: the description is not TOML"},
      {{{index, "file = '\u00E9.npy'"}}, "/\u00E9.npy': No such file"},
      {{{"global =", "globl ="}}, "line 4: unknown key 'globl'; did you mean 'global'?"},
      {{{"global = [1024]", ""}}, "'global' is missing"},
      {{{"\"scale\"", "\"scal\""}}, "line 2: the file has no kernel 'scal'; did you mean 'scale'?"},
      {{{"\"plain\"", "\"scale\""}}, "line 3: a kernel cannot be its own reference"},
      {{{"reference = \"plain\"", "reference_options = ''"}}, "cannot be its own reference"},
      {{{"reference = \"plain\"", ""}}, "line 9: nothing checks this output; either name a kernel"},
      {{{"output = true", "fill = 0"}}, "line 7: nothing checks this kernel"},
      {{{"true", "true, tolerance = 1"}}, "line 9: 'tolerance' is a share"},
      {{{"true", "true, absolute_tolerance = inf"}}, "line 9: 'absolute_tolerance' must be"},
      {{{"true", "true, scratch = true"}}, "line 9: give 'output' or 'scratch'"},
      {{{index, "fill = 0, partial = true"}}, "line 8: 'partial' needs output = true"},
      {{{"[16]", "[24]"}}, "line 5: the local size 24 does not divide"},
      {{{"[1024]", "[1024, 1, 1, 1]"}}, "line 4: 'global' has 4 entries"},
      {{{"[1024]", "[1e9, 1e9]"}}, "line 4: more than 68719476736 work-items"},
      {ending("offset = [1, 2]"), "line 12: 'offset' has 2 entries, and takes 1"},
      {ending("repeat = 1e6"), "line 12: 'repeat' is 1000000"},
      {ending("cache = 'empty'"), "line 12: 'cache' is 'empty', and takes warm, cold"},
      {ending("share = 42"), "line 12: 'share' is a part"},
      {ending("source = 'none.cl'"), "line 12: cannot read"},
      {ending("source = 'text.spv'"), "no little-endian SPIR-V"},
      {ending("[[launch]]"), "line 2: 'kernel' belongs in a [[launch]]"},
      {ending("[buffers]\nb = { type = 'int', count = 1 }"), "line 13: no timed launch takes"},
      {ending("[buffers]\nflops = 5"), "line 13: 'flops' is no buffer or image"},
      {{{"count = 1024", "count = 1e12"}}, "line 8: 'count' is 1000000000000, and must be"},
      {{{"count = 1024", "count = 'M'"}}, "line 8: in 'count', 'M' is neither"},
      {{{"count = 1024", "count = '(1 + 2'"}}, "line 8: in 'count', a bracket is not closed"},
      {{{"count = 1024", "count = '1 / (2 - 2)'"}}, "it divides by zero"},
      {{{"1024,", "'" + std::string(5000, '(') + "',"}}, "it nests deeper than"},
      {{{"bytes = 8192", "bytes = 1\nflops = 1"}}, "line 6: give only one of"},
      {{{"\"float\"", "\"flaot\""}}, "line 8: unknown type 'flaot'; did you mean 'float'?"},
      {{{"\"float\"", "\"double\""}}, "line 8: this is a buffer of double, and scale takes"},
      {scalar("{ type = 'int', value = 2 }"), "line 10: this is one int"},
      {scalar("{ type = 'int', value = 2.5 }"), "line 10: 2.5 is no int"},
      {scalar("{ hex = '0000' }"), "a value of 2 bytes, and scale takes 'float a' as argument 2"},
      {scalar("{ hex = '0x00' }"), "line 10: 'hex' needs two digits"},
      {scalar("{ type = 'struct', fields = [{ type = 'int' }] }"), "needs a 'value'"},
      {scalar("{ type = 'sampler_t' }"), "line 10: this is a sampler"},
      {scalar("{ type = 'sampler_t', address = 'repeat' }"), "needs normalized = true"},
      {scalar("{ null = true }"), "line 10: this is a null buffer"},
      {{{"{ type = \"float\", value = 2.5 },", ""}}, "line 7: 'args' has 2 entries"},
      {input("'x'"), "line 8: [buffers] has no 'x'"},
      {input("{ local = 16 }"), "line 8: this is local memory"},
      {image("size = [4, 4], channels = 'rgba', format = 'FLOAT'"), "line 8: this is an image2d_t"},
      {image("size = [4], channels = 'R', format = 'float'"), "'size' has 1 entries, and takes 2"},
      {image("size = [1e6, 1e6], channels = 'R', format = 'float'"), "larger than 16 GiB"},
      {image("size = [4, 4], channels = 'R', format = 'unorm_short_565'"), "packs 3 channels"},
      {image("size = [4, 4], channels = 'R', format = 'unorm_int7'"), "did you mean 'unorm_int8'"},
      {{{index, "fill = 'rand'"}}, "line 8: 'fill' is 'rand'"},
      {{{index, "file = 'doubles.npy'"}}, "it holds double, not float"},
      {{{index, "file = 'short.npy'"}}, "and its header says"},
      {{{index, "file = 'small.npy'"}}, "it holds 1 values, and the buffer 1024"},
      {{{index, "file = 'fortran.npy'"}}, "Fortran's order"},
      {{{index, "file = 'text.npy'"}}, "it is no .npy file"},
      {{{"true", "true, expect = '.bashrc'"}}, "line 9: '.bashrc' is not the name of a .npy file"},
      {kByExpectFile, "No such file or directory; --record writes it"},
      {sweep("A = [1, 1]"), "line 13: 1 is in the list twice"},
      {sweep("A = ['x/y']"), "line 13: 'x/y' must be"},
      {sweep("A=[1,2,3,4,5,6,7]\nB=[1,2,3,4,5,6,7]\nC=[1,2,3,4,5,6]"), "line 15: the sweep has"},
      {sweep("flops = 5"), "line 13: 'flops' belongs above [parameters]"},
      {sweep("cache = 'cold'"), "line 13: 'cache' belongs above [parameters]"},
      {ending("constraint = 'A > 1'\n[parameters]\nA = 1"), "line 12: no combination"},
      {sweep(std::string(20000, '#')), "line 1: the description is longer than 16 KiB"},
  };
  for (const auto& [edits, message] : cases) {
    EXPECT_THAT(refusalOf(editedKernel(edits)),
                AllOf(HasSubstr("k.cl: line "), HasSubstr(message)));
  }
}

TEST(DidYouMean, IsOfferedOnlyForANearMiss) {
  const std::vector<std::string> keys = {"global", "local", "tolerance"};
  for (const char* near : {"globl", "lcoal", "Global", "toler"}) {
    EXPECT_NE(didYouMean(near, keys), "") << near;
  }
  for (const char* far : {"banana", "x", "", "work_group_size"}) {
    EXPECT_EQ(didYouMean(far, keys), "") << far;
  }
}

TEST(KernelExpression, SizesRoundDownAndRealsDoNot) {
  const Parameters parameters = {{"N", 1000}, {"S", "0.5"}};
  const std::vector<std::pair<const char*, long double>> sizes = {
      {"(N + 15) / 16 * 16", 1008},
      {"3 / 2 * N", 1500},
      {"N / 3", 333},
      {"2 + 3 * 4 - -1", 15},
      {"N % 7", 6},
      {"N * S", 500},
      {"1e3-1", 999},
      {"N<=1000 && !0", 1},
      {"N != 1000 || N > 1e+3", 0},
      {"0xffffffffffffffff", 18446744073709551615.0L}};
  for (const auto& [text, value] : sizes) {
    EXPECT_EQ(evaluate(text, parameters, Division::RoundsDown), value) << text;
  }
  EXPECT_EQ(evaluate("(1 + 2) / 4", parameters, Division::Exact), 0.75);
}

TEST_F(KernelFileReader, AConstraintLeavesCombinationsOut) {
  const KernelFile file = read(editedKernel({{"*/",
                                              "options = '-DX={A}{Z}'\nconstraint = 'A * B <= "
                                              "4'\n[parameters]\nA = [1, 4]\nB = [1, 8]\n*/"}}));
  ASSERT_EQ(file.rows.size(), 2U);
  EXPECT_EQ(file.rows[1].timed.options, "-DA=4 -DB=1 -DX=4{Z}");
}

TEST_F(KernelFileReader, AFileFromWindowsReadsTheSame) {
  std::string utf16 = "\xFF\xFE";
  std::string withMark = "\xEF\xBB\xBF";
  for (const char letter : kScale) {
    const std::string typed = letter == '\n' ? "\r\n" : std::string(1, letter);
    withMark += typed;
    for (const char each : typed) utf16 += {each, '\0'};
  }
  for (const std::string& text : {utf16, withMark}) EXPECT_EQ(read(text).program.code, kScale);
}

TEST(BuildOptions, TheReferenceKeepsOnlyWhatMakesTheProgram) {
  const std::string timed = R"(-D N=4 -DFAST -I "a b" -cl-std=CL1.2 -cl-fast-relaxed-math)";
  EXPECT_EQ(referenceOptions(timed, "-cl-opt-disable"),
            R"(-D N=4 -DFAST -I "a b" -cl-std=CL1.2 -cl-opt-disable)");
  EXPECT_EQ(referenceOptions(timed, "-DN=1 -UFAST"), R"(-I "a b" -cl-std=CL1.2 -DN=1)");
  EXPECT_THAT(includeFoldersOf(timed), ElementsAre("a b"));
}

TEST(BuildOptions, TabsAndLineEndsSeparateThemLikeSpaces) {
  const std::string timed = "-DN=4\n-cl-fast-relaxed-math\r\n-I\t headers\t-w";
  EXPECT_EQ(referenceOptions(timed, "-cl-opt-disable"), "-DN=4 -I headers -cl-opt-disable");
  EXPECT_THAT(includeFoldersOf(timed), ElementsAre("headers"));
}

TEST_F(KernelFileReader, StructuresAreLaidOutAsOpenClDoes) {
  const auto offsetsOf = [&](const std::string& keys) {
    const Layout layout = output("type = 'struct', count = 1, " + keys).layout;
    std::vector<std::size_t> offsets;
    for (const Member& member : layout.members) offsets.push_back(member.offset);
    offsets.push_back(layout.bytes);
    return offsets;
  };
  const std::string fields = "fields = [{type='uchar'}, {type='float3'}, {type='short', count=3}]";
  EXPECT_THAT(offsetsOf(fields), ElementsAre(0, 16, 32, 48));
  EXPECT_THAT(offsetsOf("packed = true, " + fields), ElementsAre(0, 1, 17, 23));
  EXPECT_THAT(offsetsOf("fields = [{type='char'}, {type='struct', count=2, fields=[{type='long'}, "
                        "{type='char'}]}, {type='char', align=32}]"),
              ElementsAre(0, 8, 16, 24, 32, 64, 96));
}

TEST_F(KernelFileReader, PackedPixelsAreFilledAndCheckedByChannel) {
  const KernelMemory image = output(
      "type = 'image1d_t', size = 1, channels = 'RGB', format = 'unorm_short_565', "
      "fill = 3, absolute_tolerance = 1");
  std::uint16_t pixel = 0;
  fillMemory(image, std::as_writable_bytes(std::span(&pixel, 1)));
  EXPECT_EQ(pixel, 3 << 11 | 3 << 5 | 3);
  const auto differs = [&](std::uint16_t got) {
    return firstDifference(image, std::as_bytes(std::span(&got, 1)),
                           std::as_bytes(std::span(&pixel, 1)))
        .has_value();
  };
  EXPECT_FALSE(differs(4 << 11 | 2 << 5 | 3));
  EXPECT_TRUE(differs(3 << 11 | 5 << 5 | 3));
}

TEST_F(KernelFileReader, EachElementIsHeldToItsOwnValue) {
  const std::vector<float> wanted = {20000, 0.75F, 0, NAN};
  const auto firstWrong = [&](const std::string& keys, const std::vector<float>& got) {
    const KernelMemory memory = output("type = 'float', count = 4, " + keys);
    const auto difference = firstDifference(memory, viewOf(got), viewOf(wanted));
    return difference ? static_cast<int>(difference->scalar.element) : -1;
  };
  EXPECT_EQ(firstWrong("tolerance = 1e-4", {20001, 0.75F, -0.0F, -NAN}), -1);
  EXPECT_EQ(firstWrong("tolerance = 1e-4", {20000, 0.7501F, 0, NAN}), 1);
  EXPECT_EQ(firstWrong("tolerance = 1e-4", {20000, 0.75F, 1e-9F, NAN}), 2);
  EXPECT_EQ(firstWrong("absolute_tolerance = 1e-8", {20000, 0.75F, 1e-9F, NAN}), -1);
  EXPECT_EQ(firstWrong("tolerance = 0.5", {NAN, 0.75F, 0, NAN}), 0);
  EXPECT_EQ(firstWrong("unordered = true", {NAN, 0, 0.75F, 20000}), -1);
  EXPECT_EQ(firstWrong("unordered = true, tolerance = 1e-4", {NAN, 0, 20001, 0.75F}), -1);
  EXPECT_NE(firstWrong("unordered = true", {NAN, 0.75F, 0.75F, 20000}), -1);
}

TEST_F(KernelFileReader, AnOutputMustProveMostOfItself) {
  const std::vector<float> before = {7, 7, 7, 7};
  const auto provesEnough = [&](const std::string& keys, const std::vector<float>& after) {
    const KernelMemory memory = output("type = 'float', count = 4" + keys);
    const LaunchedContents launch = {viewOf(before), viewOf(after)};
    return !coverageOf(memory, launch, launch).shortfallOf(memory);
  };
  EXPECT_TRUE(provesEnough("", {1, 2, INFINITY, 7}));
  EXPECT_FALSE(provesEnough("", {1, 2, 7, 7}));
  EXPECT_FALSE(provesEnough("", {1, 2, NAN, 7}));
  EXPECT_FALSE(provesEnough("", {INFINITY, INFINITY, INFINITY, INFINITY}));
  EXPECT_FALSE(provesEnough(", absolute_tolerance = 5", {1, 2, 3, 4}));
  EXPECT_TRUE(provesEnough(", partial = true", {1, 7, 7, 7}));
}

TEST_F(KernelFileReader, TheHashCoversSourcesHeadersAndDataButNotTheirPlace) {
  const std::map<std::string, std::string> files = {
      {"k.cl", editedKernel({{"fill = \"index\"", "file = 'x.npy'"},
                             {"*/", "source = 'lib/a.cl'\noptions = '-I more'\n*/"}})},
      {"lib/a.cl", "#include \"b.h\"\n#define C \"c.h\"\n#include C\n"},
      {"lib/b.h", "#include \"b.h\"\n# include <d.h>\n"},
      {"c.h", "// c\n"},
      {"more/d.h", "// d\n"},
      {"x.npy", npyFile(kNpyMatrix, floatsTimes(1))}};
  const auto hashWithChanged = [&](const std::string& changed) {
    const TemporaryFolder folder;
    for (auto [name, text] : files) {
      if (name == changed) text.back() = ' ';
      std::filesystem::create_directories((folder.path() / name).parent_path());
      writeFile(folder.path() / name, text);
    }
    const KernelFile file = readKernelFile(folder.path() / "k.cl", ExpectFiles::Check);
    EXPECT_EQ(file.inputFiles().size(), files.size());
    return file.hash();
  };
  const std::string hash = hashWithChanged("");
  EXPECT_EQ(hashWithChanged(""), hash);
  for (const auto& file : files) EXPECT_NE(hashWithChanged(file.first), hash) << file.first;
}

TEST_F(KernelFileReader, AFolderMayHoldSourcesButNoOtherFileWithoutADescription) {
  writeFile(at("k.cl"), editedKernel({{"*/", "source = 'a.cl'\n*/"}}));
  writeFile(at("a.cl"), "");
  EXPECT_EQ(readKernelFiles({folder_.path()}, ExpectFiles::Check).size(), 1U);
  writeFile(at("b.cl"), "");
  EXPECT_THROW(readKernelFiles({folder_.path()}, ExpectFiles::Check), InputError);
}

TEST_F(KernelFileReader, AModuleNamesItsKernels) {
  // A header, an entry point "abc" with one variable, and an instruction without operands.
  const std::vector<std::uint32_t> words = {0x07230203, 0x10000, 0,        9, 0,      5 << 16 | 15,
                                            6,          1,       0x636261, 2, 1 << 16};
  const std::string module(reinterpret_cast<const char*>(words.data()), 4 * words.size());
  writeFile(at("m.spv"), module);
  const KernelEdits fromModule = {{"\"scale\"", "'abc'\nsource = 'm.spv'"}};
  EXPECT_EQ(read(editedKernel(fromModule)).program.spirv, module);
  const std::string renamed = withKernelsRenamed(module, "_1234");
  EXPECT_THAT(kernelsOfSpirv(renamed), ElementsAre("abc_1234"));
  EXPECT_EQ(renamed.substr(renamed.size() - 8), module.substr(module.size() - 8));
  writeFile(at("m.spv"), module.substr(0, module.size() - 8));
  EXPECT_THAT(refusalOf(editedKernel(fromModule)), HasSubstr("cut off"));
}

TEST(FittingPrefix, OnlySmallRatesChange) {
  const Prefixed small = withFittingPrefix(0.008, units::kGOps);
  EXPECT_DOUBLE_EQ(small.value, 8);
  EXPECT_EQ(small.unit, "MOP/s");
  EXPECT_EQ(withFittingPrefix(2e-9, units::kGBps).unit, "B/s");
  EXPECT_EQ(withFittingPrefix(3000, units::kGBps).unit, "GB/s");
  EXPECT_EQ(withFittingPrefix(0.5, units::kMicroseconds).unit, "us");
}

}  // namespace
}  // namespace clgauge::test
