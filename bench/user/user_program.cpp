#include "user_program.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "compiler_wait.hpp"
#include "device/query.hpp"
#include "driver_signature.hpp"
#include "kernel_file/build_options.hpp"
#include "kernel_file/spirv.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

void requireSpirv(const cl::Device& device) {
  constexpr cl_device_info kIlVersion = 0x105B;
  const DriverCall call("clGetDeviceInfo");
  if (ask(clGetDeviceInfo, device(), kIlVersion).bytes.find("SPIR-V") != std::string::npos) return;
  throw Unsupported("the driver takes no SPIR-V");
}

// Some drivers, such as PoCL 3.1, cut an option at a blank even within quotes.
std::filesystem::path nameWithoutBlanks(const std::filesystem::path& folder) {
  std::error_code error;
  if (folder.string().find(' ') == std::string::npos || !is_directory(folder, error)) return folder;
  static std::map<std::filesystem::path, Descriptor> opened;
  const Descriptor& descriptor = opened.try_emplace(folder, folder, O_RDONLY).first->second;
  return fmt::format("/proc/self/fd/{}", descriptor.number());
}

// The log keeps its lines, which a row's reason cannot. The rows of a sweep mostly share one.
[[noreturn]] void reportFailedBuild(const BuildError& error) {
  static std::set<std::string> shown;
  const bool isNew = shown.insert(error.log).second;
  std::string firstError;
  for (const std::string& line : split(error.log, '\n')) {
    if (isNew) fmt::print(stderr, "{}\n", printable(line));
    if (firstError.empty() && containsIgnoringCase(line, "error")) firstError = line;
  }
  if (firstError.empty()) throw error;
  throw BuildError("clBuildProgram: " + firstError, error.log);
}

}  // namespace

bool UserProgram::isInModule(const KernelLaunch& launch) const {
  const std::string& module = user_.file.program.spirv;
  return !module.empty() && std::ranges::count(kernelsOfSpirv(module), launch.kernel) > 0;
}

ProgramSource UserProgram::sourceOf(const KernelLaunch& launch) const {
  const ProgramText& text = user_.file.program;
  if (isInModule(launch)) return {text.spirv, sequence_.options, text.spirv};
  // Some drivers' caches know a program by its text alone, and would miss a header's change.
  const std::string stamp = text.files.empty() ? "" : fmt::format("\n// {}\n", user_.hash());
  return {text.firstLine + text.code + stamp,
          withFoldersRenamed(sequence_.options, nameWithoutBlanks), text.code};
}

cl::Kernel UserProgram::kernelOf(const KernelLaunch& launch) {
  if (isInModule(launch)) requireSpirv(device_.shared().device());
  const ProgramSource source = sourceOf(launch);
  const std::size_t groupSize =
      std::accumulate(launch.local.begin(), launch.local.end(), 1UL, std::multiplies());
  try {
    const auto limited = static_cast<std::uint32_t>(std::min(groupSize, 1UL << 31U));
    const Kernel kernel =
        buildPatiently([&] { return device_.kernel(source, launch.kernel, limited); });
    requireDriverFit(device_, kernel.handle, source, launch, row_.memory);
    return kernel.handle;
  } catch (const GroupTooLarge& refusal) {
    throw Unsupported(fmt::format("needs work-groups of {}, and the device allows {} for {}",
                                  groupSize, refusal.limit, launch.kernel));
  } catch (const BuildError& error) {
    reportFailedBuild(error);
  } catch (const InputError& error) {
    throw std::runtime_error(fmt::format("{}: {}", user_.file.path.string(), error.what()));
  } catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_KERNEL_NAME) throw;
    throw std::runtime_error(fmt::format("{}: line {}: the program has no kernel '{}'",
                                         user_.file.path.string(), launch.kernelLine,
                                         launch.kernel));
  }
}

std::vector<cl::Kernel> UserProgram::kernels() {
  std::vector<cl::Kernel> kernels;
  kernels.reserve(sequence_.launches.size());
  for (const KernelLaunch& launch : sequence_.launches) kernels.push_back(kernelOf(launch));
  return kernels;
}

// New names make a program that no cache has seen, at any stage of its compilation.
std::string UserProgram::disguised(const std::string& code, const std::string& suffix) const {
  if (isSpirv(code)) return withKernelsRenamed(code, suffix);
  if (keepsNames_) return fmt::format("{}\nkernel void unused{}() {{}}\n", code, suffix);
  std::string names;
  for (const KernelLaunch& launch : sequence_.launches) {
    names += fmt::format("#define {0} {0}{1}\n", launch.kernel, suffix);
  }
  return names + code;
}

std::vector<cl::Kernel> UserProgram::coldKernels(const std::string& suffix) {
  std::map<bool, cl::Program> programs;  // by whether it is the module
  std::vector<cl::Kernel> kernels;
  for (const KernelLaunch& launch : sequence_.launches) {
    const bool inModule = isInModule(launch);
    cl::Program& program = programs[inModule];
    if (program() == nullptr) {
      const ProgramSource source = sourceOf(launch);
      const std::string code = disguised(source.code, suffix);
      program = buildPatiently([&] { return device_.shared().build(code, source.options); });
    }
    const DriverCall call("clCreateKernel");
    kernels.emplace_back(program,
                         (launch.kernel + (keepsNames_ && !inModule ? "" : suffix)).c_str());
  }
  return kernels;
}

}  // namespace clgauge
