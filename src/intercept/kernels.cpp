#include "intercept/kernels.hpp"

#include <regex.h>

#include <cerrno>
#include <cstring>

#include "intercept/handles.hpp"
#include "intercept/objects.hpp"
#include "intercept/programs.hpp"

namespace clgauge::intercept {
namespace {

Handles<Kernel*>& kernels() { return everlasting<Handles<Kernel*>>(); }

bool isSelected(const std::string& name) {
  regex_t pattern;
  if (regcomp(&pattern, ledger->kernelPattern.data(), REG_EXTENDED | REG_NOSUB) != 0) return false;
  const bool matches = regexec(&pattern, name.c_str(), 0, nullptr, 0) == 0;
  regfree(&pattern);
  return matches;
}

// Kernel objects of one function in one program count as one kernel, in whichever process.
cl_kernel noted(cl_kernel handle, cl_program program) {
  if (handle == nullptr || ledger == nullptr) return handle;
  auto* kernel = new Kernel;
  kernel->name = queriedText(next.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME);
  kernel->arguments.resize(queried<cl_uint>(next.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS));
  const Origin origin = originOf(program);
  const std::uint64_t id = hashOf(kernel->name, origin.id) | 1U;
  {
    const LedgerLock lock(*ledger);
    KernelTally& tally = ledger->tallyOf(id);
    if (tally.id == 0) {
      tally.id = id;
      tally.program = origin.id;
      tally.obstacle = isSelected(kernel->name) ? origin.obstacle : Obstacle::NotSelected;
      tally.obstacleBytes = origin.obstacleBytes;
      assign(tally.name, kernel->name);
      assign(tally.application, program_invocation_short_name);
    }
    kernel->tally = &tally;
    kernel->maySave = origin.obstacle == Obstacle::None &&
                      tally.obstacle != Obstacle::NotSelected && &tally != &ledger->others;
  }
  kernels().set(handle, kernel);
  return handle;
}

Argument* argumentOf(cl_kernel handle, cl_uint index) {
  Kernel* kernel = kernelOf(handle);
  return kernel != nullptr && index < kernel->arguments.size() ? &kernel->arguments[index]
                                                               : nullptr;
}

void setValue(Argument& argument, std::size_t bytes, const void* value) {
  using Kind = ArgumentRecord::Kind;
  argument.record = {.kind = value == nullptr ? Kind::NoValue : Kind::Value, .bytes = bytes};
  argument.value.assign(static_cast<const char*>(value), value == nullptr ? 0 : bytes);
  argument.isShared = false;
  if (argument.value.size() != sizeof(void*)) return;
  std::memcpy(&argument.memory, value, sizeof(void*));
  if (const std::uint64_t size = sizeOfMemory(argument.memory)) {
    argument.record = {.kind = Kind::Memory, .bytes = size};
  } else if (const auto sampler = samplerOf(argument.memory)) {
    argument.record = {.kind = Kind::Sampler, .sampler = *sampler};
  }
}

}  // namespace

Kernel* kernelOf(cl_kernel handle) { return kernels().find(handle).value_or(nullptr); }

}  // namespace clgauge::intercept

using namespace clgauge::intercept;

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
  return noted(next.clCreateKernel(program, name, error), program);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* handles,
                                cl_uint* count) {
  cl_uint made = 0;
  const cl_int status = next.clCreateKernelsInProgram(program, room, handles, &made);
  if (status != CL_SUCCESS) return status;
  if (count != nullptr) *count = made;
  for (cl_uint index = 0; handles != nullptr && index < made; ++index)
    noted(handles[index], program);
  return status;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int* error) {
  cl_kernel clone = next.clCloneKernel(original, error);
  const Kernel* known = kernelOf(original);
  if (clone != nullptr && known != nullptr) {
    kernels().set(clone, new Kernel{known->tally, known->name, known->maySave, known->arguments});
  }
  return clone;
}

cl_int clRetainKernel(cl_kernel handle) {
  if (Kernel* kernel = kernelOf(handle)) ++kernel->references;
  return next.clRetainKernel(handle);
}

cl_int clReleaseKernel(cl_kernel handle) {
  if (Kernel* kernel = kernelOf(handle); kernel != nullptr && --kernel->references == 0) {
    kernels().erase(handle);
    delete kernel;
  }
  return next.clReleaseKernel(handle);
}

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, std::size_t bytes, const void* value) {
  const cl_int status = next.clSetKernelArg(handle, index, bytes, value);
  Argument* argument = status == CL_SUCCESS ? argumentOf(handle, index) : nullptr;
  if (argument != nullptr) setValue(*argument, bytes, value);
  return status;
}

cl_int clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void* pointer) {
  const cl_int status = next.clSetKernelArgSVMPointer(handle, index, pointer);
  Argument* argument = status == CL_SUCCESS ? argumentOf(handle, index) : nullptr;
  if (argument == nullptr) return status;
  setValue(*argument, sizeof pointer, &pointer);
  if (const auto range = rangeOfShared(pointer)) {
    argument->record = {.kind = clgauge::ArgumentRecord::Kind::Memory,
                        .bytes = range->record.bytes};
    argument->isShared = true;
  }
  return status;
}
