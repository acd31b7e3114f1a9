#include <cmath>
#include <cstdint>
#include <set>

#include "require.hpp"
#include "results/errors.hpp"
#include "results/result_reader.hpp"
#include "results/text_file.hpp"

namespace clgauge::test {
namespace {

void requireFigure(double value) {
  require(std::isfinite(value) && value >= 0, "a figure is finite and not negative");
}

void requireSound(const std::optional<Peak>& peak) {
  if (!peak) return;
  require(std::isfinite(peak->value) && peak->value > 0, "a peak can be divided by");
  requirePrintable(peak->source);
}

void requireSound(const Row& row) {
  for (const auto& text : {row.name, row.label, row.variant, row.throttled}) requirePrintable(text);
  for (const double value :
       {row.median, row.cv, row.realTime, row.perCycle.value_or(0), row.cycles.value_or(0)}) {
    requireFigure(value);
  }
  for (const double sample : row.samples) requireFigure(sample);
  requireSound(row.peak);
}

void requireSound(const Result& result) {
  for (const auto& [key, value] : result.context) requirePrintable(key + value);
  std::set<std::string> names;
  for (const Row& row : result.rows) {
    requireSound(row);
    require(names.insert(row.name).second, "a row is measured once");
  }
  for (const Omission& omission : result.omitted) {
    requirePrintable(omission.name + omission.reason);
    require(names.insert(omission.name).second, "a row is measured or omitted, not both");
  }
  for (const Headline& headline : result.summary) {
    requirePrintable(headline.key + headline.row + headline.shareOf);
    requireFigure(headline.value);
    requireFigure(headline.cv);
    requireSound(headline.peak);
  }
}

}  // namespace
}  // namespace clgauge::test

// Any bytes give a sound result, or an InputError of one printable line.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clgauge;
  try {
    test::requireSound(parseResult(decodeText({data, data + size}), "input"));
  } catch (const InputError& error) {
    test::requirePrintable(error.what());
  }
  return 0;
}
