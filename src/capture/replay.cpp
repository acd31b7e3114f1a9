#include "capture/replay.hpp"

#include <fmt/format.h>

#include <utility>

#include "capture/capture_folder.hpp"
#include "common/errors.hpp"
#include "device/query.hpp"

namespace clgauge {
namespace {

Device deviceOf(const RecordedLaunch& launch) {
  const std::string name = textOf(launch.device.data());
  for (const Device& device : devicesOf(discoverPlatforms())) {
    if (device.facts.name == name && device.facts.platformName == textOf(launch.platform.data())) {
      return device;
    }
  }
  throw NoDeviceError(fmt::format(
      "clgauge doesn't see its device, {}; set the driver's variables for clgauge itself", name));
}

void requireSuccess(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw cl::Error(status, call);
}

}  // namespace

// From within the folder, its headers are found whatever characters its path has.
Replay::Replay(const RecordedLaunch& launch, const std::filesystem::path& folder)
    : launch_(launch), device_(deviceOf(launch)), context_(device_, false) {
  std::filesystem::current_path(folder);
}

cl::Kernel Replay::build(const std::string& prefix, const std::string& options) const {
  const std::string all = options + " -I . -cl-kernel-arg-info";
  const cl::Program program = context_.build(
      std::filesystem::exists(kSpirvFile) ? readBytes(kSpirvFile) : prefix + readBytes(kSourceFile),
      all);
  return {program, launch_.kernel.c_str()};
}

std::vector<Declared> Replay::signatureOf(const cl::Kernel& kernel) const {
  using Kind = ArgumentRecord::Kind;
  using Space = Declared::Space;
  std::vector<Declared> signature;
  for (const RecordedArgument& argument : launch_.argumentRecords) {
    const auto query = [&](cl_kernel_arg_info name) {
      return ask([&](std::size_t room, void* place, std::size_t* size) {
        return clGetKernelArgInfo(kernel(), signature.size(), name, room, place, size);
      });
    };
    Declared declared{textOf(query(CL_KERNEL_ARG_NAME).bytes),
                      textOf(query(CL_KERNEL_ARG_TYPE_NAME).bytes)};
    // PoCL renames whatever has the name of a built-in.
    if (declared.name.starts_with("_cl_")) declared.name.erase(0, 4);
    const bool isPointer = declared.type.ends_with('*');
    declared.type.erase(declared.type.find_last_not_of("* ") + 1);
    // SPIR-V need not keep a signature.
    const auto space = firstValueOf<cl_uint>(query(CL_KERNEL_ARG_ADDRESS_QUALIFIER));
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL || (space == 0 && argument.kind == Kind::NoValue)) {
      declared.space = Space::Local;
    } else if (isPointer || declared.type.starts_with("image") || argument.kind == Kind::Memory) {
      declared.space = Space::Memory;
    }
    declared.isReadOnly = space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                          (firstValueOf<cl_ulong>(query(CL_KERNEL_ARG_TYPE_QUALIFIER)) &
                           CL_KERNEL_ARG_TYPE_CONST) != 0 ||
                          firstValueOf<cl_uint>(query(CL_KERNEL_ARG_ACCESS_QUALIFIER)) ==
                              CL_KERNEL_ARG_ACCESS_READ_ONLY;
    signature.push_back(declared);
  }
  return signature;
}

cl::Memory Replay::makeMemory(const MemoryRecord& record, std::string_view contents) const {
  cl_mem_flags flags = CL_MEM_COPY_HOST_PTR;
  void* host = const_cast<char*>(contents.data());
  cl::Buffer buffer;
  if (record.imageKind == 0 || record.imageKind == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    buffer = cl::Buffer(context_.context(), std::exchange(flags, 0), contents.size(),
                        std::exchange(host, nullptr));
    if (record.imageKind == 0) return buffer;
  }
  const cl_image_format format = {record.channelOrder, record.channelFormat};
  cl_image_desc layout = {record.imageKind, record.region[0], record.region[1], record.region[2]};
  layout.image_array_size = record.region[record.imageKind == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2];
  layout.buffer = buffer();
  cl_int status = CL_SUCCESS;
  cl::Memory image(clCreateImage(context_.context()(), flags, &format, &layout, host, &status),
                   false);
  requireSuccess(status, "clCreateImage");
  return image;
}

std::vector<std::string> Replay::run(cl::Kernel& kernel, const std::vector<Declared>& signature,
                                     const std::vector<std::string_view>& contents,
                                     const std::vector<bool>& wanted) const {
  using Kind = ArgumentRecord::Kind;
  const std::vector<MemoryRecord>& records = launch_.memoryRecords;
  std::vector<cl::Memory> memories;
  for (const MemoryRecord& record : records)
    memories.push_back(makeMemory(record, contents[memories.size()]));
  std::vector<cl::Sampler> samplers;
  for (cl_uint index = 0; index < signature.size(); ++index) {
    const RecordedArgument& argument = launch_.argumentRecords[index];
    if (argument.kind == Kind::Memory) {
      cl::Memory memory = memories[argument.memory];
      if (argument.bytes != records[argument.memory].bytes) {
        const cl_buffer_region part = {argument.origin, argument.bytes};
        memory = memories.emplace_back(
            cl::Buffer(memory(), true).createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &part));
      }
      kernel.setArg(index, memory);
    } else if (argument.kind == Kind::Sampler) {
      const auto& [normalized, address, filter] = argument.sampler;
      kernel.setArg(index, samplers.emplace_back(context_.context(), normalized, address, filter));
    } else {
      kernel.setArg(index, argument.bytes,
                    argument.value.empty() ? nullptr : argument.value.data());
    }
  }

  cl_command_queue queue = context_.queue()();
  requireSuccess(clEnqueueNDRangeKernel(queue, kernel(), launch_.dimensions, launch_.offset.data(),
                                        launch_.global.data(),
                                        launch_.local[0] == 0 ? nullptr : launch_.local.data(), 0,
                                        nullptr, nullptr),
                 "clEnqueueNDRangeKernel");
  context_.finish();
  std::vector<std::string> results(records.size());
  for (std::size_t index = 0; index < records.size(); ++index) {
    if (!wanted[index]) continue;
    std::string& result = results[index];
    result.resize(contents[index].size());
    const std::array<std::size_t, 3> corner{};
    requireSuccess(records[index].imageKind == 0
                       ? clEnqueueReadBuffer(queue, memories[index](), CL_TRUE, 0, result.size(),
                                             result.data(), 0, nullptr, nullptr)
                       : clEnqueueReadImage(queue, memories[index](), CL_TRUE, corner.data(),
                                            records[index].region.data(), 0, 0, result.data(), 0,
                                            nullptr, nullptr),
                   "reading an output");
  }
  return results;
}

}  // namespace clgauge
