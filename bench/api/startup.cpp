// What happens once in a process. Each launch is a new process: see src/cli/first_result.cpp.

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "device/kernel_files.hpp"
#include "metric/registration.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

namespace clgauge {
namespace {

enum class Form { Source, Binary };

std::string binaryOf(const DeviceContext& shared, const std::string& source) {
  const DriverCall call("clGetProgramInfo");
  const auto binaries = shared.build(source, kCompilerOptions).getInfo<CL_PROGRAM_BINARIES>();
  if (binaries.empty() || binaries.front().empty()) {
    throw Unsupported("the driver gives no program binary");
  }
  return {binaries.front().begin(), binaries.front().end()};
}

class FreshProcess : public Fixture {
 public:
  FreshProcess(DeviceAccess& device, const RowName& row, Form form)
      : Fixture(device), form_(form), stage_(row.find("stage").value_or("first_result")) {
    const std::string source(kernelFiles().at("first_result.cl"));
    device.reportBuild("first_result", {source, kCompilerOptions, source});
    replaceFile(file("program"), form == Form::Binary ? binaryOf(device.shared(), source) : source);
  }

  Shape shape() const override { return {.span = Span::Own, .firstLaunchIsTypical = true}; }

  void prepare(const Launch& /*launch*/) override { std::filesystem::remove(file("report")); }

  Events launch(const Launch& launch) override {
    ProcessSpec spec{.words = {ownExecutable(), "first-result", file("program"), file("report"),
                               fmt::format("--platform={}", device_.facts().platformIndex),
                               fmt::format("--device={}", device_.facts().deviceIndex),
                               fmt::format("--input={}", inputOf(launch))},
                     .output = "/dev/null",
                     .errors = file("errors")};
    if (form_ == Form::Binary) spec.words.emplace_back("--binary");
    const DriverCall call("starting the driver in a new process");
    requireReport(Process(spec).wait());
    report_ = nlohmann::json::parse(std::ifstream(file("report")));
    setLaunchSeconds(report_.at(stage_).get<double>());
    return {};
  }

  // The process goes on to its result whichever stage is wanted, so that every stage is checked.
  void check(const Launch& launch) override {
    const auto name = report_.at("device").get<std::string>();
    if (!name.empty() && name != device_.facts().name) {
      throw std::runtime_error(fmt::format("a new process finds {} in this device's place", name));
    }
    expectEach("word", std::vector{report_.at("output").get<std::uint32_t>()},
               [&](std::size_t) { return ~inputOf(launch) * 0x9E3779B1U; });
  }

 private:
  // The flag takes an int.
  static std::uint32_t inputOf(const Launch& launch) { return launch.salt & 0x7FFFFFFFU; }

  std::filesystem::path file(const char* name) const { return folder_.path() / name; }

  void requireReport(ProcessEnd end) const {
    if (end.exitCode == 0 && std::filesystem::exists(file("report"))) return;
    const std::string errors(trimmed(readTextFile(file("errors"), kGiB)));
    const std::string lastLine = errors.substr(errors.rfind('\n') + 1);
    if (end.exitCode == static_cast<int>(ExitCode::NoDevice)) throw Unsupported(lastLine);
    const std::string how = end.signal != 0 ? fmt::format("signal {}", end.signal)
                                            : fmt::format("exit code {}", end.exitCode);
    throw std::runtime_error(fmt::format("the new process ended with {} and no result{}{}", how,
                                         lastLine.empty() ? "" : ": ", lastLine));
  }

  Form form_;
  std::string stage_;
  TemporaryFolder folder_;
  nlohmann::json report_;
};

CLGAUGE_REGISTER_F(FreshProcess, api_startup, Family::Api, Form::Source)
    ->Args("stage", {"platform", "context", "first_result"})
    ->Headline("stage", {"context"})
    ->NeedsOwnProcess()
    ->Unit(units::kMilliseconds)
    ->Measures("One stage of starting OpenCL, in a new process.")
    ->Method(
        "Each launch starts this executable again, and the new process times its own stages. "
        "`platform` covers `clGetPlatformIDs`, which loads every installed driver, and "
        "`clGetDeviceIDs` for the device's platform. `context` covers `clCreateContext` and "
        "`clCreateCommandQueue`. `first_result` covers `clCreateProgramWithSource`, "
        "`clBuildProgram`, `clCreateKernel`, `clCreateBuffer`, two `clSetKernelArg`, "
        "`clEnqueueNDRangeKernel` and a blocking `clEnqueueReadBuffer`. The source is one line "
        "that the driver's cache has seen. Every process goes on to its result, which is checked. "
        "The measuring process keeps its own context open meanwhile, so this is a warm start, and "
        "is unsupported on a card that admits only one process.");

CLGAUGE_REGISTER_F(FreshProcess, api_load_binary, Family::Api, Form::Binary)
    ->Headline()
    ->NeedsOwnProcess()
    ->Unit(units::kMilliseconds)
    ->Measures("From a saved program binary to its first result, in a new process.")
    ->Method(
        "The timer covers the calls of `api_startup/stage:first_result`, with "
        "`clCreateProgramWithBinary` in place of `clCreateProgramWithSource`. The binary is what "
        "`CL_PROGRAM_BINARIES` gave for the same source. Reading its file and making the context "
        "are outside the timer.");

}  // namespace
}  // namespace clgauge
