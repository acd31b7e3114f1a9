#include <cmath>
#include <cstdint>

#include "require.hpp"
#include "results/errors.hpp"
#include "results/spec_table.hpp"
#include "results/text_file.hpp"

namespace clgauge::test {
namespace {

void readAndUse(const std::string& text) {
  static const std::map<std::string, Unit> kMetrics = {{"gmem_readbw", units::kGBps},
                                                       {"maxspflops", units::kGFlops},
                                                       {"op_cast", units::kGOps},
                                                       {"ocl_queue", units::kMicroseconds}};
  const SpecTable table = parseSpecTable(text, "input", TableKind::Peaks, kMetrics);
  require(!table.lines.empty(), "a table has a line");
  for (const SpecLine& line : table.lines) {
    require(std::isfinite(line.value) && line.value > 0, "a value is finite and above zero");
    require(line.covers(line.rows), "a line covers its own rows");
    const Unit& unit = kMetrics.at(line.rows.metric);
    require(line.unit.suits(unit), "a line's unit suits its metric");
    const auto peak = table.peakFor(line.rows, line.device, unit, 1e9);
    require(!peak || (std::isfinite(peak->value) && peak->value > 0), "a peak can be divided by");
  }
  table.requireKnownRows(
      {RowName::parse("gmem_readbw/bytes:4096"), RowName::parse("op_cast/from:float/to:half")});
}

}  // namespace
}  // namespace clgauge::test

// Any bytes give a sound table, or an InputError of one printable line.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clgauge;
  try {
    test::readAndUse(decodeText({data, data + size}));
  } catch (const InputError& error) {
    test::requirePrintable(error.what());
  }
  return 0;
}
