#include <gmock/gmock.h>

#include "results/result_reader.hpp"
#include "support/kernel_texts.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class KernelsFlag : public testing::Test {
 protected:
  std::string at(const std::string& name) const { return folder_.path() / name; }

  // Without the cold builds, unless `flags` has another filter.
  Measured run(const std::string& text, Words flags = {}, const Environment& environment = {}) {
    writeFile(at("k.cl"), text);
    flags.push_back("--kernels=" + at("k.cl"));
    return measure("^user_", environment, flags);
  }

  // Runs it with 0 for the argument 'FAULT', which must pass, and then with 1 to `faults`. Gives
  // the reasons why those were wrong. They are one program, which the driver compiles only once.
  std::vector<std::string> wrongResultsOf(const std::string& text, int faults) {
    std::vector<std::string> reasons;
    for (int fault = 0; fault <= faults; ++fault) {
      const Measured measured = run(editedKernel({{"'FAULT'", std::to_string(fault)}}, text));
      EXPECT_EQ(measured.exitCode, fault == 0 ? 0 : 1) << measured;
      if (fault == 0) continue;
      EXPECT_EQ(measured.omitted("user_k").code, ReasonCode::WrongResult) << measured;
      reasons.push_back(measured.omitted("user_k").reason);
    }
    return reasons;
  }

  std::string failureOf(const std::string& text, const Environment& environment = {}) {
    const Measured measured = run(text, {}, environment);
    EXPECT_EQ(measured.exitCode, 1) << measured;
    return measured.omitted("user_k").reason;
  }

  TemporaryFolder folder_;
};

TEST_F(KernelsFlag, AFileOfAnEarlierReleaseStillPasses) {
  const Measured measured =
      measure("^user_", {}, {"--kernels=" CLGAUGE_SOURCE_DIR "/test/released/histogram.cl"});
  EXPECT_GT(measured.row("user_histogram").median, 0);
}

TEST_F(KernelsFlag, ASweepHasOneBuildAndEachRowCountsItsOwnWork) {
  Measured measured = run(
      editedKernel({{"[1024]", "['N']"},
                    {"8192", "'8 * N'\napplication = 'paint'\nshare = 0.25"},
                    {"count = 1024, output", "count = 'N', output"},
                    {"*/", "[parameters]\nN = [512, 1024]\n*/"}}),
      {"--benchmark_filter=", "--benchmark_repetitions=5", "--benchmark_out=" + at("run.json")});
  measured.result = readResult(at("run.json"));
  ASSERT_EQ(measured.result.rows.size(), 3U) << measured;
  for (const int size : {512, 1024}) {
    const Row& row = measured.row(fmt::format("user_k/N:{}", size));
    EXPECT_EQ(row.unit, units::kGBps);
    EXPECT_NEAR(row.median * row.realTime, 8 * size, 1);
  }
  EXPECT_EQ(measured.row("build_k").unit, units::kMilliseconds);
  EXPECT_EQ(measured.row("build_k").repetitions, 3U);
  EXPECT_EQ(measured.result.fact("user_k_application"), "paint");
  EXPECT_EQ(measured.result.fact("user_k_share"), "0.25");

  const std::string page = runBench({"report", at("run.json"), "--out=-"}).output;
  const auto start = page.find("<section id=\"your-kernels\"");
  ASSERT_NE(start, std::string::npos);
  const bool largerIsBest =
      measured.row("user_k/N:1024").median > measured.row("user_k/N:512").median;
  EXPECT_THAT(page.substr(start, page.find("</section>", start) - start),
              AllOf(HasSubstr("build_k"), HasSubstr("paint"),
                    testing::ContainsRegex(std::string("Best row +<code>N:") +
                                           (largerIsBest ? "1024" : "512"))));
}

TEST_F(KernelsFlag, OnAGpuAnEmptyKernelFollowsTheResetAndIsNotTimed) {
  const Environment gpu = withFaults({{"GPU_FROM", "0"}});
  const Measured measured = run(kScale, {"--dump=" + at("dump")}, gpu);
  ASSERT_EQ(measured.exitCode, 0) << measured;
  EXPECT_TRUE(std::filesystem::exists(at("dump/user_k/lead_in.launch")));
  EXPECT_THAT(readFile(at("dump/user_k/timed.jsonl")), testing::Not(HasSubstr("lead_in")));
}

TEST_F(KernelsFlag, ABuildWhoseLaunchIsSkippedOrHalvedFails) {
  for (const char* action : {"skip", "halve"}) {
    const Measured measured = run(kScale, {"--benchmark_filter=^build_"},
                                  withFaults({{"ACTION", action}, {"FROM", "1"}}));
    EXPECT_EQ(measured.omitted("build_k").code, ReasonCode::WrongResult) << action << measured;
  }
}

TEST_F(KernelsFlag, AComparisonNamesAnEditedKernel) {
  const std::string asTime = editedKernel({{"bytes = 8192", ""}});
  for (const std::string& name : Words{"old", "new"}) {
    ASSERT_EQ(run(asTime + "// " + name, {"--benchmark_out=" + at(name + ".json")}).exitCode, 0);
  }
  EXPECT_THAT(runBench({"compare", at("old.json"), at("new.json")}).output,
              HasSubstr("user_k_hash"));
}

TEST_F(KernelsFlag, AMistakeIsExitTwo) {
  const Measured misspelt = run(editedKernel({{"global =", "globl ="}}));
  EXPECT_EQ(misspelt.exitCode, 2);
  EXPECT_THAT(misspelt.errors, HasSubstr("k.cl: line 4"));
  EXPECT_EQ(run(kScale, {"--record"}).exitCode, 2);
  EXPECT_EQ(run(kScale, {"--kernels=" + at("k.cl")}).exitCode, 2);
}

TEST_F(KernelsFlag, StrayStoresAndEmptyOutputsFail) {
  const std::string faulty = editedKernel({{"value = 2.5", "value = 'FAULT'"},
                                           {"y[i] = a * x[i];", R"(
    if (a == 1 && i == 9) y[1030] = 0;
    if (a == 2 && i == 9) x[-1] += 1;
    if (a == 3 && i == 9) x[9] = -1;
    if (a != 4 || i < 700) y[i] = a == 5 && i >= 700 ? NAN : a * x[i] + (a == 6 && i == 6);)"},
                                           {"  y[get_global_id(0)] = x[get_global_id(0)] * a;", R"(
    const size_t i = get_global_id(0);
    if (a != 4 || i < 700) y[i] = a == 5 && i >= 700 ? NAN : x[i] * a;)"}});
  EXPECT_THAT(
      wrongResultsOf(faulty, 6),
      testing::ElementsAre(AllOf(HasSubstr("argument 1"), HasSubstr("element 1030")),
                           AllOf(HasSubstr("argument 0"), HasSubstr("element -1")),
                           AllOf(HasSubstr("element 9 of argument 0"), HasSubstr("scratch")),
                           HasSubstr("partial = true"), HasSubstr("partial = true"),
                           HasSubstr("element 6 of argument 1 (line 9) is 37, not 36")));
}

TEST_F(KernelsFlag, AValueThatEqualsTheFillCountsOnlyIfItWasWritten) {
  const std::string mask = R"(/* clgauge
kernel = "mask"
reference_options = "-cl-opt-disable"
global = 256
args = [{ type = "int", count = 256, fill = 0, output = true }, { type = "int", value = 'FAULT' }]
*/
kernel void mask(global int* y, int skips) {
  if (get_global_id(0) < 8 || !skips) y[get_global_id(0)] = get_global_id(0) < 8;
})";
  EXPECT_THAT(wrongResultsOf(mask, 1).at(0), HasSubstr("248 of its 256"));
  EXPECT_EQ(run(editedKernel({{"'FAULT'", "1"}, {"true", "true, partial = true"}}, mask)).exitCode,
            0);
}

TEST_F(KernelsFlag, ImagesOfEveryKindAreReadWrittenAndChecked) {
  const std::string images = R"(/* clgauge
kernel = "gather"
reference = "plain"
global = [6, 5, 4]
args = [
  { type = "image1d_t", size = 6, channels = "RGBA", format = "unorm_int8", fill = 255 },
  { type = "image1d_buffer_t", size = 6, channels = "RGBA", format = "signed_int16", fill = "index" },
  { type = "image1d_array_t", size = [6, 5], channels = "RGBA", format = "half_float", fill = "index" },
  { type = "image2d_t", size = [6, 5], channels = "RGBA", format = "float", fill = "index" },
  { type = "image2d_array_t", size = [6, 5, 4], channels = "RGBA", format = "unsigned_int32", fill = "index" },
  { type = "image3d_t", size = [6, 5, 4], channels = "RGBA", format = "float", output = true, tolerance = 1e-6 },
  { type = "sampler_t", normalized = true, address = "repeat" },
  { type = "int", value = 'FAULT' },
]
*/
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define ARGUMENTS read_only image1d_t a, read_only image1d_buffer_t b, read_only image1d_array_t c, \
  read_only image2d_t d, read_only image2d_array_t e, write_only image3d_t to, sampler_t wraps, int fault
#define PLACE (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0)
kernel void gather(ARGUMENTS) {
  const int4 at = PLACE;
  const float2 beyond = (convert_float2(at.xy) + 0.5f) / (float2)(6, 5) + 1;
  float4 sum = read_imagef(a, at.x) + convert_float4(read_imagei(b, at.x)) + read_imagef(c, at.xy) +
               read_imagef(d, wraps, beyond) + convert_float4(read_imageui(e, at));
  if (fault && all(at == (int4)(3, 2, 1, 0))) sum.z++;
  write_imagef(to, at, sum);
}
kernel void plain(ARGUMENTS) {
  const int4 at = PLACE;
  const int pixels = at.x + 2 * (at.x + 6 * at.y) + (at.x + 6 * at.y + 30 * at.z);
  write_imagef(to, at, 1 + 4 * (pixels + (float4)(0, 1, 2, 3)));
})";
  EXPECT_THAT(wrongResultsOf(images, 1).at(0), HasSubstr("pixel (3, 2, 1), channel 2,"));
}

const std::string kStructures = R"(/* clgauge
kernel = "move"
reference = "plain"
global = 60
offset = 4
args = [
  { type = "struct", fields = [{ type = "uchar", value = 7 }, { type = "float3", value = [1, 2, 3] }] },
  { type = "struct", count = 64, output = true, fields = [{ type = "char" }, { type = "float2" }] },
  { hex = "0200 0000" },
  { null = true },
  { type = "int", value = 'FAULT' },
]
*/
typedef struct { uchar kind; float3 step; } Rule;
typedef struct { char kind; float2 place; } Body;
typedef int Count;
kernel void move(Rule rule, global Body* to, Count two, global int* none, int fault) {
  const int i = get_global_id(0);
  if (none == 0) to[i] = (Body){rule.kind + (fault && i == 63), rule.step.yz * two * i};
}
kernel void plain(Rule rule, global Body* to, Count two, global int* none, int fault) {
  const int i = get_global_id(0);
  to[i].kind = 7;
  to[i].place = (float2)(4, 6) * i;
})";

TEST_F(KernelsFlag, StructuresOffsetsAndRawValuesReachTheKernel) {
  EXPECT_THAT(wrongResultsOf(kStructures, 1).at(0), HasSubstr("element 63, field 0,"));
}

TEST_F(KernelsFlag, TheDriverShowsWhatMacrosAndTypedefsHide) {
  EXPECT_THAT(
      failureOf(editedKernel(
          {{"'FAULT'", "0"}, {"\"float3\", value = [1, 2, 3]", "'int', value = 1"}}, kStructures)),
      AllOf(HasSubstr("k.cl: line 7"), HasSubstr("Rule rule"), HasSubstr("32 bytes")));
  EXPECT_THAT(failureOf(editedKernel({{"kernel void scale(global float* x",
                                       "#define IN(x) global int* x\nkernel void scale(IN(x)"}})),
              AllOf(HasSubstr("k.cl: line 8"), HasSubstr("int* x")));
}

TEST_F(KernelsFlag, SeveralLaunchesShareNamedBuffers) {
  const std::string launches = R"(/* clgauge
cache = "cold"
[buffers]
pair = { type = "uint", count = 2048, fill = 1, scratch = true }
count = { type = "uint", count = 1, fill = 0, scratch = true }
list = { type = "uint", count = 1024, output = true, unordered = true }
[[launch]]
kernel = "add"
global = 1024
repeat = 3
args = ["pair", { buffer = "pair", origin = 4096, bytes = 4096 }]
[[launch]]
kernel = "append"
global = 1024
args = ["pair", "count", "list", { type = "int", value = 'FAULT' }]
[[reference_launch]]
kernel = "backwards"
global = 1024
args = ["list"]
*/
kernel void add(global uint* to, global uint* from) { to[get_global_id(0)] += from[get_global_id(0)]; }
kernel void append(global uint* from, global uint* count, global uint* list, int fault) {
  const uint i = get_global_id(0);
  list[atomic_inc(count)] = from[i] * (i + (fault && i == 5));
}
kernel void backwards(global uint* list) { list[1023 - get_global_id(0)] = 4 * get_global_id(0); })";
  EXPECT_THAT(wrongResultsOf(launches, 1).at(0), HasSubstr("buffer 'list'"));
}

TEST_F(KernelsFlag, ALackingExtensionMakesTheRowUnsupported) {
  const Measured measured = run(editedKernel({{"*/", "requires = ['cl_none_such']\n*/"}}));
  EXPECT_EQ(measured.omitted("user_k").code, ReasonCode::Lacking);
}

TEST_F(KernelsFlag, ABuildErrorShowsTheLogWithTheUsersFilesAndLines) {
  std::filesystem::create_directory(at("my code"));
  writeFile(at("my code/lib.cl"),
            "#include \"step.h\"\nint f(void) { return first; }\n#define MORE \"more.h\"\n#include "
            "MORE\n");
  writeFile(at("my code/more.h"), "#warning found\n");
  writeFile(at("my code/step.h"), "\n\n#warning heed\nint g(void) { return second; }\n");
  const Measured measured = run(editedKernel({{"bytes = 8192", "source = 'my code/lib.cl'"},
                                              {"*/", "options = '-I \"my code\"'\n*/"},
                                              {"a * x[i]", "a * third"}}));
  EXPECT_EQ(measured.exitCode, 1);
  EXPECT_THAT(measured.errors,
              AllOf(HasSubstr("my code/lib.cl:2:"), HasSubstr("my code/step.h:4:"),
                    HasSubstr("heed"), HasSubstr("more.h:1:"), HasSubstr("k.cl:16:")));
}

TEST_F(KernelsFlag, ALaunchThatIsDroppedOrCutCannotPass) {
  for (const char* action : {"skip", "halve"}) {
    const Measured measured = run(kScale, {}, withFaults({{"ACTION", action}, {"FROM", "3"}}));
    EXPECT_EQ(measured.omitted("user_k").code, ReasonCode::WrongResult) << action;
  }
  // Both kernels then turn the poison into NaN, which is poison still.
  EXPECT_THAT(failureOf(editedKernel({{"] = a", "] += a"}, {"] = x", "] += x"}})),
              HasSubstr("'fill'"));
}

TEST_F(KernelsFlag, EveryLaunchStartsFromTheSameBuffers) {
  const Measured measured =
      run(editedKernel({{"output = true", "fill = 1, output = true"},
                        {"\"index\"", "'index', scratch = true"},
                        {"] = a * x[i];", "] += a * x[i]++;"},
                        {"] = x[get_global_id(0)]", "] += x[get_global_id(0)]++"}}));
  EXPECT_EQ(measured.exitCode, 0) << measured;
  EXPECT_EQ(measured.row("user_k").repetitions, 3U);
}

TEST_F(KernelsFlag, RecordsWhatLaterRunsAreHeldToAndReplacesNothing) {
  writeFile(at("x.npy"), npyFile(kNpyMatrix, floatsTimes(2)));
  const std::string text = editedKernel({{"count = 1024, fill = \"index\"", "file = 'x.npy'"}},
                                        editedKernel(kByExpectFile));
  EXPECT_EQ(run(text, {"--record"}, withFaults({{"ACTION", "skip"}, {"FROM", "1"}})).exitCode, 1);
  EXPECT_FALSE(std::filesystem::exists(at("y.npy")));
  ASSERT_EQ(run(text, {"--record"}).exitCode, 0);
  const std::string recorded = readFile(at("y.npy"));
  EXPECT_THAT(recorded, HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (1024,), }"));
  EXPECT_EQ(recorded.substr(128), floatsTimes(5));
  EXPECT_EQ(run(text).exitCode, 0);

  const std::string changed = editedKernel({{"2.5", "3"}}, text);
  EXPECT_THAT(failureOf(changed), HasSubstr("is 6, not 5"));
  EXPECT_EQ(run(changed, {"--record"}).exitCode, 2);
  EXPECT_EQ(readFile(at("y.npy")), recorded);
}

TEST_F(KernelsFlag, ACrashOrALackOfRoomCostsOnlyItsRow) {
  const Measured measured =
      run(editedKernel({{"y[i] = ", "if (N == 1024) *(volatile global int*)8 = 1;\ny[i] = "},
                        {"count = 1024", "count = 'N'"},
                        {"*/", "[parameters]\nN = [1024, 1000000000, 2048]\n*/"}}));
  EXPECT_EQ(measured.exitCode, 1);
  EXPECT_EQ(measured.omitted("user_k/N:1024").status, OmissionStatus::Failed);
  EXPECT_EQ(measured.omitted("user_k/N:1000000000").status, OmissionStatus::Unsupported);
  EXPECT_GT(measured.row("user_k/N:2048").median, 0);
}

TEST_F(KernelsFlag, AbComparesTwoVersionsAndDumpsBoth) {
  writeFile(at("k.cl"), kScale);
  std::filesystem::create_directory(at("new"));
  writeFile(at("new/k.cl"), editedKernel({{"a * x[i]", "a + x[i]"}}));
  const Outcome outcome =
      runBench({"ab", "--a=--kernels=" + at("k.cl"), "--b=--kernels=" + at("new"), "--rounds=2",
                "--benchmark_filter=^user_", "--dump=" + at("dump")});
  EXPECT_EQ(outcome.exitCode, 1) << outcome;
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("user_k"), HasSubstr("wrong result")));
  EXPECT_EQ(readFile(at("dump/a/user_k/scale.cl")), kScale);
  EXPECT_EQ(readFile(at("dump/b/user_k/scale.cl")), readFile(at("new/k.cl")));
}

// The macro stands for a driver's version, whose fault hits the kernel and its reference alike.
TEST_F(KernelsFlag, TheSidesOfAComparisonAreHeldToEachOther) {
  writeFile(at("k.cl"), editedKernel({{"true", "true, tolerance = 1e-3"},
                                      {"a * x[i]", "a * x[i] * FAULT"},
                                      {"] * a", "] * a * FAULT"}}));
  const Outcome outcome =
      runBench({"bisect", "--vary=POCL_EXTRA_BUILD_FLAGS", "--kernels=" + at("k.cl"), "--rounds=2",
                "--benchmark_filter=^user_", "--benchmark_repetitions=2", "--format=json", "--",
                "-DFAULT=1.0f", "-DFAULT=1.0001f", "-DFAULT=1.01f"});
  EXPECT_EQ(outcome.exitCode, 1) << outcome;
  const auto culprits = parseStrictJson(outcome.output).at("rows");
  // Noise may add a slowdown, but wrong results come first.
  ASSERT_FALSE(culprits.empty()) << outcome;
  EXPECT_EQ(culprits[0].at("verdict"), "lost");
  EXPECT_EQ(culprits[0].at("last_good"), "-DFAULT=1.0001f");
}

TEST_F(KernelsFlag, DumpKeepsWhatEachRowBuiltAndLaunched) {
  const std::string row = "ocl_queue/span:round_trip";
  const Measured measured = run(editedKernel({{"*/", "[parameters]\nN = 7\n*/"}}),
                                {"--dump=" + at("dump"), "--benchmark_filter=user_|" + row});
  ASSERT_EQ(measured.exitCode, 0) << measured;
  const std::string stem = at("dump/user_k/N=7/scale");
  EXPECT_EQ(readFile(stem + ".cl"), readFile(at("k.cl")));
  EXPECT_EQ(readFile(stem + ".options"), "-DN=7\n");
  EXPECT_EQ(readFile(stem + ".launch"), "global: 1024\nlocal: 16\n");
  EXPECT_THAT(readFile(stem + ".bin"), HasSubstr("scale.so"));
  EXPECT_THAT(readFile(at("dump/ocl_queue/span=round_trip/increment.cl")), HasSubstr("increment"));

  run(editedKernel({{"a * x[i]", "nonsense"}, {"*/", "[parameters]\nN = 7\n*/"}}),
      {"--dump=" + at("dump")});
  EXPECT_THAT(readFile(stem + ".log"), HasSubstr("nonsense"));
  EXPECT_FALSE(std::filesystem::exists(stem + ".bin"));
  EXPECT_EQ(run(kScale, {"--dump=" + at("k.cl")}).exitCode, 2);
}

}  // namespace
}  // namespace clgauge::test
