#include "harness/workload.hpp"

#include <fmt/format.h>

namespace clgauge {

WrongResult::WrongResult(std::string_view what, std::uint64_t index, std::uint64_t got,
                         std::uint64_t expected)
    : std::runtime_error(
          fmt::format("wrong result: {} {} is {:#x}, not {:#x}", what, index, got, expected)) {}

}  // namespace clgauge
