#pragma once

#include "operation.hpp"

// The element-wise operations, by group. Each function runs once, so none is built for speed.
namespace clgauge::ops {

[[gnu::cold]] const Table& arithmeticTable();
[[gnu::cold]] const Table& logicTable();
[[gnu::cold]] const Table& compoundTable();
[[gnu::cold]] const Table& narrowingTable();
[[gnu::cold]] const Table& compareTable();
[[gnu::cold]] const Table& castTable();
[[gnu::cold]] const Table& bitTable();
[[gnu::cold]] const Table& mathTable();
[[gnu::cold]] const Table& approximateTable();
[[gnu::cold]] const Table& commonTable();
[[gnu::cold]] const Table& geometricTable();
[[gnu::cold]] const Table& relationalTable();
[[gnu::cold]] const Table& integerTable();
[[gnu::cold]] const Table& convertTable();

// All of those, in running order.
std::vector<const Table*> throughputTables();

// The lines of the others that have a latency row, with the types that do.
[[gnu::cold]] const Table& latencyTable();

// What the tables are written with.
using Types = std::vector<Element>;
Types allReals();
Types shortReals();
Types signedIntegers();
Types allIntegers();
Types allTypes();

// A function whose chain settles by itself.
Traits function(const Rules& rules);
// exp(x) overflows in a few links, and exp(-x) settles.
Traits negated(const Rules& rules);
// A chain of logarithms leaves their domain, and one of sines sinks into the shortcut for small
// angles. So each link adds a constant.
Traits lifted(const Rules& rules);
// Any function, timed at these operands.
Traits restored(Cost cost, const Rules& rules, double x, std::optional<double> y = {});

Traits withCost(Cost cost, Traits traits);

bool isFinite(Exact v);  // every operand
// NaN for a value out of range, whose result is the driver's choice unless it saturates.
Real toInteger(Real value, const Element& type, Rounding rounding, bool saturates);

}  // namespace clgauge::ops
