#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace clgauge {

// Throws InputError, naming the nearest valid choice, for words that `command` doesn't take.
Arguments parseArguments(const Command& command, const std::vector<std::string>& words);

std::string helpText(const Command& command, const std::string& program);

}  // namespace clgauge
