#include "analysis/compare/thresholds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// People copy a row's name from the console, which leaves out its `/manual_time`.
bool matchesRow(const RowFilter& filter, std::string_view expression, std::string_view row) {
  const bool full = filter.matches(row);
  const bool brief = filter.matches(briefName(row));
  return expression.starts_with('-') ? full && brief : full || brief;
}

}  // namespace

void Thresholds::add(const std::string& value) {
  const auto equals = value.rfind('=');
  const bool isGeneral = equals == std::string::npos;
  std::string_view number = trimmed(std::string_view(value).substr(isGeneral ? 0 : equals + 1));
  if (number.ends_with('%')) number.remove_suffix(1);
  const double percent = parseNumber(trimmed(number)).value_or(-1);
  if (percent < 0 || percent > 1000 || equals == 0) {
    throw InputError(fmt::format(
        "--threshold={} is not a percentage from 0 to 1000, nor REGEX=PERCENT, as in ^api_=20",
        value));
  }
  if (isGeneral) {
    general_ = percent / 100;
  } else {
    const std::string expression = value.substr(0, equals);
    specials_.push_back({expression, RowFilter(expression, "--threshold"), percent / 100});
  }
}

double Thresholds::of(std::string_view row) const {
  double threshold = general_;
  for (const Special& special : specials_) {
    if (matchesRow(special.rows, special.expression, row)) threshold = special.threshold;
  }
  return threshold;
}

void Thresholds::requireMatchesAmong(const std::vector<std::string>& rows) const {
  for (const Special& special : specials_) {
    const auto matches = [&](const std::string& row) {
      return matchesRow(special.rows, special.expression, row);
    };
    if (std::ranges::any_of(rows, matches)) continue;
    throw InputError(fmt::format("--threshold={}={:g} matches no row{}", special.expression,
                                 100 * special.threshold, hintFor(special.expression, rows)));
  }
}

std::string Thresholds::text() const {
  std::string text = fmt::format("{:g}%", 100 * general_);
  for (const Special& special : specials_) {
    text += fmt::format("{} {:g}% for {}", &special == &specials_.front() ? ", but" : " and",
                        100 * special.threshold, special.expression);
  }
  return text;
}

}  // namespace clgauge
