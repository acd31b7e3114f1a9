#include "loader.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <string_view>

#ifdef LINKS_LOADER

// These two are bound by the linker, with their versions: one that capture intercepts, and one that
// it doesn't.
void* functionOfLoader(const char* name) {
  const std::string_view wanted = name;
  if (wanted == "clEnqueueNDRangeKernel") return reinterpret_cast<void*>(clEnqueueNDRangeKernel);
  if (wanted == "clEnqueueFillBuffer") return reinterpret_cast<void*>(clEnqueueFillBuffer);
  return dlsym(RTLD_DEFAULT, name);
}

#else

void* functionOfLoader(const char* name) {
  const char* chosen = std::getenv("SAMPLE_LOADER");
  static void* loader = dlopen(chosen == nullptr ? "libOpenCL.so" : chosen, RTLD_NOW);
  if (loader == nullptr) std::abort();
  return dlsym(loader, name);
}

#endif
