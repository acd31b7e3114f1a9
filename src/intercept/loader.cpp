// The library gets between the application and the driver in two ways.
//
// It is named libOpenCL.so.1 and comes first on the library path, with the real loader as its own
// dependency. So a function that it doesn't define is found there, by the linker and by dlsym.
// That needs nothing of the loader, and CUDA's has no layers.
//
// It is also a layer, for a program that brings its own loader or opens one by its full path.

#include "intercept/loader.hpp"

#include <dlfcn.h>
#include <sys/shm.h>

#include <cstdlib>
#include <cstring>

// clang-format off
#define CLGAUGE_INTERCEPTED(F) \
  F(clCreateCommandQueue) F(clCreateCommandQueueWithProperties) F(clGetCommandQueueInfo) \
  F(clGetEventProfilingInfo) \
  F(clCreateBuffer) F(clCreateBufferWithProperties) F(clCreateSubBuffer) F(clCreateImage) \
  F(clCreateImage2D) F(clCreateImage3D) F(clCreateImageWithProperties) F(clCreateFromGLBuffer) \
  F(clCreateFromGLTexture) F(clSVMAlloc) F(clSVMFree) F(clCreateSampler) \
  F(clCreateSamplerWithProperties) \
  F(clCreateProgramWithSource) F(clCreateProgramWithBinary) F(clCreateProgramWithIL) \
  F(clCreateProgramWithBuiltInKernels) F(clBuildProgram) F(clCompileProgram) F(clLinkProgram) \
  F(clGetProgramInfo) \
  F(clCreateKernel) F(clCreateKernelsInProgram) F(clCloneKernel) F(clRetainKernel) \
  F(clReleaseKernel) F(clSetKernelArg) F(clSetKernelArgSVMPointer) \
  F(clEnqueueNDRangeKernel) F(clEnqueueTask) F(clCreateUserEvent) F(clSetUserEventStatus) \
  F(clFinish) F(clWaitForEvents) F(clGetEventInfo) F(clEnqueueReadBuffer) \
  F(clEnqueueReadBufferRect) F(clEnqueueReadImage) F(clEnqueueMapBuffer) F(clEnqueueMapImage) \
  F(clEnqueueSVMMap) F(clEnqueueSVMMemcpy) F(clReleaseCommandQueue)

#define CLGAUGE_ONLY_CALLED(F) \
  F(clGetPlatformInfo) F(clGetDeviceInfo) F(clGetMemObjectInfo) F(clGetImageInfo) \
  F(clGetSamplerInfo) F(clGetKernelInfo) F(clSetMemObjectDestructorCallback) \
  F(clReleaseMemObject) F(clEnqueueCopyBuffer) F(clEnqueueCopyImageToBuffer) F(clFlush) \
  F(clRetainEvent) F(clReleaseEvent)
// clang-format on

namespace clgauge::intercept {

cl_icd_dispatch next;
Ledger* ledger;

namespace {

cl_icd_dispatch layer;

// Not in the headers of every supported system.
constexpr cl_uint kLayerApiVersionQuery = 0x4240;
constexpr cl_uint kLayerApiVersion = 100;

Ledger* attachLedger() {
  const char* variable = std::getenv(kLedgerVariable);
  if (variable == nullptr) return nullptr;
  const int id = std::atoi(variable);
  shmid_ds status{};
  if (shmctl(id, IPC_STAT, &status) != 0 || status.shm_segsz != sizeof(Ledger)) return nullptr;
  void* memory = shmat(id, nullptr, 0);
  return reinterpret_cast<std::intptr_t>(memory) == -1 ? nullptr : static_cast<Ledger*>(memory);
}

[[gnu::constructor]] void start() {
  void* loader = dlopen(kRealLoader, RTLD_LAZY | RTLD_NOLOAD);
#define CLGAUGE_FIND(name) next.name = reinterpret_cast<decltype(next.name)>(dlsym(loader, #name));
  CLGAUGE_INTERCEPTED(CLGAUGE_FIND)
  CLGAUGE_ONLY_CALLED(CLGAUGE_FIND)
  dlerror();  // An old loader lacks some, and the application must not hear of that.
  ledger = attachLedger();
}

}  // namespace
}  // namespace clgauge::intercept

using namespace clgauge::intercept;

extern "C" [[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_uint name, std::size_t bytes,
                                                                void* value, std::size_t* needed) {
  if (name != kLayerApiVersionQuery) return CL_INVALID_VALUE;
  if (needed != nullptr) *needed = sizeof kLayerApiVersion;
  if (value == nullptr) return CL_SUCCESS;
  if (bytes < sizeof kLayerApiVersion) return CL_INVALID_VALUE;
  std::memcpy(value, &kLayerApiVersion, sizeof kLayerApiVersion);
  return CL_SUCCESS;
}

// Calls now go on below the layer, so that one which came in the other way is not seen twice.
extern "C" [[gnu::visibility("default")]] cl_int clInitLayer(cl_uint entries,
                                                             const cl_icd_dispatch* below,
                                                             cl_uint* ownEntries,
                                                             const cl_icd_dispatch** own) {
  if (entries * sizeof(void*) < sizeof next) return CL_INVALID_VALUE;
  next = layer = *below;
#define CLGAUGE_INSTALL(name) layer.name = name;
  CLGAUGE_INTERCEPTED(CLGAUGE_INSTALL)
  *ownEntries = sizeof layer / sizeof(void*);
  *own = &layer;
  return CL_SUCCESS;
}
