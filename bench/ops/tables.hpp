#pragma once

#include "operation.hpp"

// The element-wise operations, by group.
namespace clgauge::ops {

const Table& arithmeticTable();
const Table& logicTable();
const Table& compoundTable();
const Table& narrowingTable();
const Table& compareTable();
const Table& castTable();
const Table& bitTable();

// The lines of the others that have a latency row, with the types that do.
const Table& latencyTable();

}  // namespace clgauge::ops
