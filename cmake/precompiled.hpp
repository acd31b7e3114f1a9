// The libraries' headers, which are compiled once for the whole program. Each source file still
// includes what it uses.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "device/opencl.hpp"

// Never called. It has Clang instantiate these costly templates here, and not in each file. GCC
// would put that off, and then do it in every file.
#ifdef __clang__
template <typename Document>
std::string useJsonOnce(const std::string& text) {
  Document document = Document::parse(text);
  document[text] = {{"text", text}, {"number", 1.0}, {"count", text.size()}, {"truth", true}};
  document.push_back(document.at("text").template get<std::vector<std::string>>());
  return document.dump();
}

inline std::string useLibrariesOnce(const std::string& text) {
  return fmt::format("{} {} {}", useJsonOnce<nlohmann::json>(text),
                     useJsonOnce<nlohmann::ordered_json>(text), fmt::join(std::vector{text}, ""));
}
#endif
