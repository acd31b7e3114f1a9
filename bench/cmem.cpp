#include <fmt/format.h>

#include "bench/support/tiles.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

// Twice this fits the first constant cache of a GPU, which may be as small as 2 KiB.
constexpr std::uint32_t kWordsPerTrip = 128;

// Of the table in kernels/cmem.cl.
std::uint32_t sumOfTrip(std::uint32_t firstWord) {
  std::uint32_t sum = 0;
  for (std::uint32_t n = firstWord + 1; n <= firstWord + kWordsPerTrip; ++n) sum += n * n;
  return sum * 0x9E3779B1U;
}

class ReadConstant : public Fixture {
 public:
  ReadConstant(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        width_(row.number("width")),
        addresses_(row.text("access") == "uniform" ? 1 : 32),
        grid_(fullGrid(device.facts())),
        sums_(device, grid_.groups) {
    kernel_ = device.kernel({.file = "cmem.cl",
                             .name = "read_constant",
                             .groupSize = grid_.groupSize,
                             .defines = {{"WIDTH", width_},
                                         {"SLOTS", kWordsPerTrip / width_},
                                         {"SUMS", sumsToHideAdds(device.facts())},
                                         {"ADDRESSES", addresses_}}});
  }

  Shape shape() const override {
    return {.work = static_cast<double>(sizeof(cl_uint) * kWordsPerTrip * grid_.groupSize),
            .maxGroups = grid_.groups,
            .maxTrips = kMostTrips,
            .variants = {fmt::format("groups of {}", grid_.groupSize)},
            .groupSize = grid_.groupSize,
            .brief = suitsBriefLaunches(device_.facts())};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(launch.groups, sums_.buffer(), cl_uint{1}, launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    std::uint32_t sum = 0;
    for (std::uint32_t item = 0; item < grid_.groupSize; ++item) {
      const std::uint32_t own = item % addresses_ * width_;
      sum += (launch.trips + 1) / 2 * sumOfTrip(own) +
             launch.trips / 2 * sumOfTrip(own + kWordsPerTrip);
    }
    sums_.expect({0, launch.groups}, launch.salt, [&](std::uint32_t) { return sum; });
  }

 private:
  std::uint32_t width_;
  std::uint32_t addresses_;
  Grid grid_;
  GroupSums sums_;
};

CLGAUGE_REGISTER_F(ReadConstant, cmem_readbw, Family::Memory)
    ->Rows({{{{"access", "uniform"}, {"width", 1U}}, RowUse::Headline},
            {{{"access", "uniform"}, {"width", 4U}}, RowUse::Headline},
            {{{"access", "uniform"}, {"width", 16U}}, RowUse::Headline},
            {{{"access", "distinct"}, {"width", 1U}}}})
    ->WorkPerIteration(kGiB)
    ->PassMark(0.50)
    ->Measures("Reads of a small table in the `constant` address space.")
    ->Method(
        "Every work-item sums 1 KiB of a program-scope table over and over, and bytes are counted "
        "for each item. With `uniform` access, all read the same address. A GPU broadcasts that, "
        "so the rate can exceed any cache's. With `distinct`, 32 neighbours read 32 consecutive "
        "words, which a constant cache serves one at a time.");

}  // namespace
}  // namespace clgauge
