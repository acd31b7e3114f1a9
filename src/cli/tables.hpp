#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "supervisor/output_guard.hpp"
#include "tables/spec_table.hpp"

namespace clgauge {

// The table that `--flag` names, with every line checked against the catalogue's rows. Nothing
// where the flag is not given.
std::optional<SpecTable> tableOfFlag(const Arguments& arguments, const std::string& flag,
                                     TableKind kind);

// Knows the tables that the flags name as inputs.
OutputGuard guardOfTables(const Arguments& arguments);

}  // namespace clgauge
