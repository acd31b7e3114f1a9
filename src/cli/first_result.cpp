// A hidden command: the shortest whole OpenCL program, which times its own stages. Start-up happens
// once in a process, so whoever measures it runs this again and again.

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/command.hpp"
#include "device/device_context.hpp"
#include "device/query.hpp"
#include "system/files.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {
namespace {

std::string contentOf(const std::string& path) {
  std::ostringstream content;
  if (!(content << std::ifstream(path, std::ios::binary).rdbuf())) {
    throw InputError("cannot read " + path);
  }
  return content.str();
}

cl::Device findDevice(std::size_t platformIndex, std::size_t deviceIndex) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  if (platformIndex < platforms.size()) {
    platforms[platformIndex].getDevices(CL_DEVICE_TYPE_ALL, &devices);
  }
  if (deviceIndex >= devices.size())
    throw std::runtime_error("a new process doesn't see the device");
  return devices[deviceIndex];
}

cl::Context openContext(const cl::Device& device) {
  try {
    return {device};
  } catch (const cl::Error& error) {
    // A card in exclusive mode answers a second process in one of these ways.
    if (error.err() != CL_DEVICE_NOT_AVAILABLE && error.err() != CL_INVALID_DEVICE) throw;
    throw NoDeviceError("a second process can't use the device: " + describe(error));
  }
}

nlohmann::json timeStages(const Arguments& arguments) {
  constexpr int kMost = std::numeric_limits<int>::max();
  const int platformIndex = arguments.wholeNumber("platform", 0, kMost);
  const int deviceIndex = arguments.wholeNumber("device", 0, kMost);
  const cl_uint input = arguments.wholeNumber("input", 0, kMost);
  const bool isBinary = arguments.isOn("binary");
  const std::string text = contentOf(arguments.operands().at(0));
  const cl::Program::Binaries binary = {{text.begin(), text.end()}};

  const WallClock clock;
  const cl::Device device = findDevice(platformIndex, deviceIndex);
  const double found = clock.seconds();

  const cl::Context context = openContext(device);
  const cl::CommandQueue queue(context, device);
  const double opened = clock.seconds();

  const auto program =
      isBinary ? cl::Program(context, {device}, binary) : cl::Program(context, text);
  const cl_int built = clBuildProgram(program(), 1, &device(), kCompilerOptions, nullptr, nullptr);
  if (built != CL_SUCCESS) throw cl::Error(built, "clBuildProgram");
  cl::Kernel kernel(program, "first_result");
  cl_uint output = 0;
  const cl::Buffer word(context, CL_MEM_WRITE_ONLY, sizeof output);
  kernel.setArg(0, word);
  kernel.setArg(1, input);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, 1);
  queue.enqueueReadBuffer(word, CL_TRUE, 0, sizeof output, &output);
  const double answered = clock.seconds();

  return {{"device", textOf(ask(clGetDeviceInfo, device(), CL_DEVICE_NAME).bytes)},
          {"output", output},
          {"platform", found},
          {"context", opened - found},
          {"first_result", answered - opened}};
}

// The report goes to a file, because a driver may print on standard output.
ExitCode runFirstResult(const Arguments& arguments) {
  try {
    replaceFile(arguments.operands().at(1), timeStages(arguments).dump());
  } catch (const cl::Error& error) {
    throw std::runtime_error(describe(error));
  }
  return ExitCode::Done;
}

const CommandRegistration kFirstResultCommand({
    .name = "first-result",
    .summary = "Run the kernel first_result once, and report the seconds of each stage",
    .operands = {"PROGRAM REPORT", 2, 2},
    .flags = {{"platform", "N", "The platform's index.", "0"},
              {"device", "N", "The device's index on that platform.", "0"},
              {"input", "N", "The kernel's second argument.", "0"},
              {"binary", "", "PROGRAM is a saved binary, and not source."}},
    .run = runFirstResult,
    .hidden = true,
});

}  // namespace
}  // namespace clgauge
