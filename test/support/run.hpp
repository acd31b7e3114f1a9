#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "system/process.hpp"

namespace clgauge::test {

using Words = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

struct Outcome {
  int exitCode = -1;
  int signal = 0;
  std::string output;
  std::string errors;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// Runs a program to its end and keeps what it printed.
Outcome runProgram(const Words& words, const Environment& environment = {});

// The built executable, and the environment in which PoCL is its only driver.
std::string benchPath();
Environment onPocl(Environment extra = {});
Outcome runBench(Words flags, const Environment& environment = {});

std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, const std::string& content);

// Throws on NaN, invalid UTF-8, raw control characters and repeated keys.
nlohmann::json parseStrictJson(const std::string& text);

}  // namespace clgauge::test
