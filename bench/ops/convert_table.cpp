#include <fmt/format.h>

#include <algorithm>

#include "tables.hpp"

// OpenCL C's convert_ functions, and its loads and stores of halves. A form has a row for each pair
// of types between which it can change a value.
namespace clgauge::ops {
namespace {

struct Mode {
  const char* suffix;
  const char* phrase;
  std::optional<Rounding> rounding;
};

constexpr Mode kModes[] = {{"", "", std::nullopt},
                           {"_rte", ", to the nearest", Rounding::Nearest},
                           {"_rtz", ", towards zero", Rounding::TowardsZero},
                           {"_rtp", ", upwards", Rounding::Up},
                           {"_rtn", ", downwards", Rounding::Down}};

bool canRound(const Element& from, const Element& to) {
  if (!to.isReal()) return from.isReal();
  return from.isReal() ? to.bits < from.bits : static_cast<int>(from.bits) > to.fractionBits();
}

bool canSaturate(const Element& from, const Element& to) {
  return !to.isReal() &&
         (from.isReal() || from.lowest() < to.lowest() || from.highest() > to.highest());
}

Operation lineBetween(std::string name, std::string summary, const Element& from, const Element& to,
                      std::string expression, const Mode& mode, bool saturates) {
  const Rounding rounding =
      mode.rounding.value_or(to.isReal() ? Rounding::Nearest : Rounding::TowardsZero);
  Operation line{std::move(name), std::move(summary), {from}, std::move(expression)};
  line.reference.exact = [to, rounding, saturates](Exact v) {
    return to.isReal() ? v.x : toInteger(v.x, to, rounding, saturates);
  };
  line.traits = restored(Cost::Sequence, {.ulps = kRounded}, 17.3);
  // A value in range would stay as it is, which a kernel that did nothing would match.
  if (saturates && !from.isReal()) {
    const Bits outside = from.bitsOf(from.highest() > to.highest() ? from.highest() : -17);
    line.traits.x = [outside](const Element&, Random&) { return outside; };
  }
  if (to.isReal()) line.traits.rules.rounding = rounding;
  if (from.bits != to.bits) line.traits.helper += " and a change of width";
  line.traits.signature = [to](const Element& type) {
    return Signature{{type, type, type, type}, to, to};
  };
  line.traits.parameters = {{"from", std::string(from.name)}, {"to", std::string(to.name)}};
  return line;
}

void addConversions(Table& table, const Mode& mode, bool saturates) {
  const std::string suffix = fmt::format("{}{}", saturates ? "_sat" : "", mode.suffix);
  const std::string summary =
      fmt::format("Conversion{}{}", saturates ? " with saturation" : "", mode.phrase);
  const Types types = allTypes();
  for (const Element& from : types) {
    for (const Element& to : types) {
      // A plain conversion between integers only drops bits or repeats the sign.
      const bool matters = saturates || from.isReal() || to.isReal();
      if (from == to || !matters || (saturates && !canSaturate(from, to)) ||
          (mode.rounding && !canRound(from, to)))
        continue;
      const std::string call = fmt::format("convert_{}N{}(x)", to.name, suffix);
      table.push_back(lineBetween("convert" + suffix, summary, from, to, call, mode, saturates));
    }
  }
}

// The aligned forms exist only for vectors.
void addHalfTransfers(Table& table, const std::string& load, const std::string& store,
                      const char* aligned) {
  const auto add = [&](Operation line) {
    line.traits.half = HalfUse::Held;
    line.traits.remark = "in private memory";
    if (*aligned != 0) line.traits.lanes = 4;
    table.push_back(std::move(line));
  };
  add(lineBetween(load, fmt::format("Loading {}halves as floats", aligned), kHalf, kFloat,
                  load + "N(0, (const private half*)&x)", kModes[0], false));
  for (const Mode& mode : kModes) {
    for (const Element& from : {kFloat, kDouble}) {
      add(lineBetween(
          store + mode.suffix, fmt::format("Storing reals as {}halves{}", aligned, mode.phrase),
          from, kHalf,
          fmt::format("({}N{}(x, 0, (private half*)&stored), stored)", store, mode.suffix), mode,
          false));
    }
  }
}

}  // namespace

Real toInteger(Real value, const Element& type, Rounding rounding, bool saturates) {
  const Real whole = wholeNumber(value, rounding);
  if (saturates) return std::isnan(whole) ? 0 : std::clamp(whole, type.lowest(), type.highest());
  return whole >= type.lowest() && whole <= type.highest() ? whole : NAN;
}

const Table& convertTable() {
  static const Table table = [] {
    Table lines;
    for (const bool saturates : {false, true}) {
      for (const Mode& mode : kModes) addConversions(lines, mode, saturates);
    }
    addHalfTransfers(lines, "vload_half", "vstore_half", "");
    addHalfTransfers(lines, "vloada_half", "vstorea_half", "aligned ");
    return lines;
  }();
  return table;
}

}  // namespace clgauge::ops
