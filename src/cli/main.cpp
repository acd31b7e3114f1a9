#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>
#include <system_error>

#include "cli/parser.hpp"
#include "supervisor/console.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

// A thread that can't be started has found no memory for its stack.
bool isLackOfMemory(const std::exception& error) {
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
         (system != nullptr && (system->code() == std::errc::not_enough_memory ||
                                system->code() == std::errc::resource_unavailable_try_again));
}

// The message needs no memory.
int endForLackOfMemory() {
  tryWriteAll(kStandardErrors,
              "clgauge: out of memory, so there is no verdict; raise this process's limit, or give "
              "it fewer or smaller files\n");
  return static_cast<int>(ExitCode::BadInput);
}

int endWith(const std::exception& error) {
  std::cout.flush();
  if (isLackOfMemory(error)) return endForLackOfMemory();
  printMessage(error.what());
  return static_cast<int>(dynamic_cast<const InputError*>(&error) != nullptr ? ExitCode::BadInput
                          : dynamic_cast<const NoDeviceError*>(&error) != nullptr
                              ? ExitCode::NoDevice
                              : ExitCode::Failed);
}

// Memory can also run out where nothing may throw, as in the destructor of a JSON value.
const std::terminate_handler kUsualTermination = std::set_terminate([] {
  try {
    if (const auto thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::bad_alloc&) {
    std::_Exit(endForLackOfMemory());
  } catch (...) {
    kUsualTermination();
  }
  std::abort();
});

}  // namespace
}  // namespace clgauge

int main(int argc, char** argv) {
  using namespace clgauge;
  try {
    const ExitCode code =
        runCommandLine(std::filesystem::path(argv[0]).filename().string(), {argv + 1, argv + argc});
    if (!std::cout.flush()) throw InputError("cannot write to standard output");
    return static_cast<int>(code);
  } catch (const std::exception& error) {
    return endWith(error);
  }
}
