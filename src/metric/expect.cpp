#include "metric/expect.hpp"

#include <fmt/format.h>

namespace clgauge {

WrongResult::WrongResult(std::string_view description, ReasonCode why)
    : RowError(why, fmt::format("wrong result: {}", description)) {}

WrongResult::WrongResult(std::string_view what, std::uint64_t index, std::uint64_t got,
                         std::uint64_t expected)
    : WrongResult(fmt::format("{} {} is {:#x}, not {:#x}", what, index, got, expected)) {}

void throwNotNear(std::string_view what, std::uint64_t index, double got, double expected,
                  double allowed) {
  throw WrongResult(fmt::format("{} {} is {:.9g}, not {:.9g} (it may be off by {:.2g})", what,
                                index, got, expected, allowed));
}

}  // namespace clgauge
