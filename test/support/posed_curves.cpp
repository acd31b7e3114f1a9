#include "support/posed_curves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "metric/headlines.hpp"

namespace clgauge::test {
namespace {

void addDerived(Result& result, const std::string& key, double value, Unit unit,
                const std::string& row) {
  result.summary.push_back(
      {.key = key, .value = value, .unit = unit, .row = row + "/manual_time", .derived = true});
}

void addLevel(Result& result, const std::string& name, std::uint64_t first, std::uint64_t last,
              double nanoseconds, double bandwidth) {
  for (std::uint64_t bytes = first; bytes <= last; bytes *= 2) {
    result.rows.push_back(
        posedRow(fmt::format("gmem_latency/bytes:{}", bytes), nanoseconds, units::kNanoseconds));
    result.rows.back().cycles = 2 * nanoseconds;
    result.rows.push_back(
        posedRow(fmt::format("cache_readbw/bytes:{}", bytes), bandwidth, units::kGBps));
  }
  if (name != "dram") {
    addDerived(result, name + "_size", static_cast<double>(last) / kKiB, units::kKibibytes,
               fmt::format("gmem_latency/bytes:{}", last));
  }
  addDerived(result, name + "_latency", nanoseconds, units::kNanoseconds,
             fmt::format("gmem_latency/bytes:{}", last / 4));
  addDerived(result, name + "_readbw", bandwidth, units::kGBps,
             fmt::format("cache_readbw/bytes:{}", last / 4));
}

}  // namespace

Run posedInstructions(double speed, const Context& facts) {
  Run run = posedRun(speed, facts);
  auto& rows = run.result.rows;
  const auto add = [&](const char* name, double perCycle) {
    rows.push_back(posedRow(name, 100 * perCycle * speed, units::kGOps));
    rows.back().perCycle = perCycle * speed;
  };
  add("op_add/type:int", 64);
  add("op_add/type:float", 96);
  rows.back().peak = {12'800, PeakKind::Estimated, "Acme's guide"};
  add("op_exp/type:float", 0.5);
  rows.back().counters = {{"max_ulp", {1.25}}, {"allowed_ulp", {3}}};
  add("op_shift_right/type:uint", 32);
  add("op_cast/from:float/to:int", 16);
  add("op_cast/from:int/to:float", 8);
  rows.push_back(posedRow("oplatency_add/type:float", 2 / speed, units::kNanoseconds));
  rows.back().cycles = 4 / speed;
  run.result.omitted.push_back(
      {"op_add/type:half/manual_time", OmissionStatus::Unsupported, "no fp16"});
  run.result.omitted.push_back({"op_exp/type:double/manual_time", OmissionStatus::Failed, "wrong"});
  completeFromCatalogue(catalogue(), run.result);
  return run;
}

Run posedMemorySystem(double speed, const Context& facts) {
  Run run = posedRun(speed, facts);
  Result& result = run.result;
  addLevel(result, "l1", 4 * kKiB, 128 * kKiB, 20 / speed, 30'000 * speed);
  addLevel(result, "l2", 256 * kKiB, 32 * kMiB, 150 / speed, 8000 * speed);
  addLevel(result, "dram", 64 * kMiB, kGiB, 350 / speed, 3000 * speed);
  const auto add = [&](const std::string& name, double value, Unit unit) {
    result.rows.push_back(posedRow(name, value * speed, unit));
  };
  for (const int stride : {1, 2, 3, 4, 8, 16, 32, 33, 64}) {
    add(fmt::format("lmem_conflict/stride:{}", stride), 32'000.0 / std::gcd(stride, 32),
        units::kGBps);
  }
  for (const int intensity : {1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256}) {
    add(fmt::format("roofline/flops_per_byte:{}", intensity), 3000 * std::min(intensity, 20),
        units::kGFlops);
  }
  for (const int kibibytes : {1, 16, 256, 4096, 65'536}) {
    add(fmt::format("bspeed_download/bytes:{}/pinned:1", kibibytes * kKiB),
        50.0 * kibibytes / (kibibytes + 256), units::kGBps);
  }
  for (int ways = 1; ways <= 128; ways *= 2) {
    result.rows.push_back(posedRow(fmt::format("divergence/ways:{}", ways),
                                   1500 * std::min(ways, 32) / speed, units::kNanoseconds));
  }
  for (const char* name : {"subgroup_reduce", "subgroup_scan", "subgroup_broadcast"}) {
    result.rows.push_back(posedRow(name, 20 / speed, units::kNanoseconds));
  }
  addDerived(result, "subgroup_size", 32, units::kItems, "subgroup_reduce");
  addDerived(result, "bspeed_download_latency", 5.25, units::kMicroseconds,
             "bspeed_download/bytes:1024/pinned:1");
  addDerived(result, "bspeed_download_half_size", 256, units::kKibibytes,
             "bspeed_download/bytes:262144/pinned:1");
  completeFromCatalogue(catalogue(), result);
  return run;
}

}  // namespace clgauge::test
