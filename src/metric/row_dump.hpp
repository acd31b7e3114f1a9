#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "code/timed_kernels.hpp"
#include "device/device_context.hpp"
#include "metric/pocl_libraries.hpp"
#include "metric/seen_launch.hpp"
#include "results/row_name.hpp"

namespace clgauge {

// The files that --dump leaves for one row. Each is written as soon as it is known, so that a
// driver that crashes leaves what it was given. Throws std::system_error for a failed write.
class RowDump {
 public:
  RowDump(const std::filesystem::path& root, const RowName& row);
  RowDump(const RowDump&) = delete;
  RowDump& operator=(const RowDump&) = delete;

  const std::filesystem::path& folder() const { return folder_; }

  // The next two calls are about this kernel.
  void willBuild(const std::string& kernel, const std::string& source, const std::string& options);
  void buildFailed(const std::string& log) const;
  void built(const cl::Kernel& kernel, const cl::Program& program, const cl::Device& device);

  void willLaunch(const cl::Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local);

  // One of the launches that make up the row's time. Its program may be new to the dump.
  void addTimed(const SeenLaunch& launch, const cl::Device& device);
  // Writes the list of those, and their binaries. Their fixture must still be there.
  std::vector<TimedKernel> writeTimed(const DeviceContext& shared, const DeviceFacts& facts) const;

  // After the launches, since some drivers only compile a kernel when they know its geometry.
  void finish() const;

 private:
  struct Entry {
    std::string stem;  // of its files: the kernel's name, and a number from its second form on
    cl::Program program;
    cl::NDRange global;  // of the latest launch
    cl::NDRange local;
  };

  struct Timed {
    const Entry* entry;
    SeenLaunch launch;
    std::uint64_t launches = 1;
  };

  void writeGeometry(const Entry& entry) const;
  std::string writeBinary(const Entry& entry) const;

  std::filesystem::path folder_;
  std::map<std::string, Entry> entries_;  // by name, options and source
  Entry* building_ = nullptr;
  std::map<std::string, int> formsOfKernel_;
  std::map<cl_kernel, Entry*> entryOfKernel_;
  std::vector<Timed> timed_;
  PoclLibraries poclLibraries_;
};

}  // namespace clgauge
