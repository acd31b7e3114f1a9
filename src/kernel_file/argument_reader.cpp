#include "kernel_file/argument_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"
#include "kernel_file/npy.hpp"
#include "system/files.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

using Fill = KernelArgument::Fill;
using Kind = KernelArgument::Kind;

ElementType typeOf(const Field& field) {
  const std::string name = field.text();
  if (const auto type = ElementType::named(name)) return *type;
  std::vector<std::string> names;
  for (const ScalarType& scalar : scalarTypes()) names.emplace_back(scalar.name);
  field.reject(fmt::format("unknown type {}; did you mean '{}'? Vectors have 2, 4, 8 or 16 lanes",
                           quotedCell(name), nearestChoice(name, names)));
}

class ArgumentReader {
 public:
  ArgumentReader(const Field& entry, const Parameters& parameters,
                 const std::filesystem::path& folder)
      : entry_(entry), parameters_(parameters), folder_(folder), argument_{.line = entry.line()} {}

  KernelArgument localMemory() {
    requireOnly("local memory", {"local", "type"});
    argument_.kind = Kind::Local;
    argument_.bytes = entry_["local"].count(parameters_, kGiB);
    return argument_;
  }

  KernelArgument value() {
    requireOnly("a value", {"value", "type"});
    argument_.kind = Kind::Value;
    argument_.type = typeOf(entry_["type"]);
    argument_.bytes = argument_.type.bytes();
    takeElement(entry_["value"]);
    return argument_;
  }

  KernelArgument buffer(ExpectFiles expectFiles) {
    argument_.type = typeOf(entry_["type"]);
    if (entry_.has("count")) {
      const std::size_t each = argument_.type.bytes();
      argument_.bytes = each * entry_["count"].count(parameters_, kMostBufferBytes / each);
    }
    argument_.output = entry_.has("output") && entry_["output"].isOn();
    takeContent();
    takeCheck(expectFiles);
    if (argument_.bytes == 0) entry_.reject("a buffer needs 'count', and a scalar needs 'value'");
    if (!argument_.output && argument_.fill == Fill::Poison) {
      entry_.reject("a buffer needs 'fill' or 'file', or output = true");
    }
    return argument_;
  }

 private:
  void requireOnly(std::string_view kind, const std::vector<std::string>& keys) const {
    for (const std::string& key : entry_.keys()) {
      if (std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
      entry_[key].reject(fmt::format("{} takes no '{}'", kind, key));
    }
  }

  std::vector<long double> numbersOf(const Field& list, std::size_t most) const {
    const ScalarType& type = *argument_.type.scalar;
    std::vector<long double> numbers;
    for (const Field& field : list.elements(most)) {
      const long double number = field.number(parameters_);
      const bool inRange = number >= type.lowest && number <= type.highest;
      const bool fits = type.isReal() ? inRange || !std::isfinite(number)
                                      : inRange && number == std::floor(number);
      if (!fits) field.reject(fmt::format("{} is no {}", static_cast<double>(number), type.name));
      numbers.push_back(number);
    }
    return numbers;
  }

  void takeElement(const Field& field) {
    argument_.fill = Fill::Numbers;
    argument_.numbers = numbersOf(field, argument_.type.lanes);
    if (argument_.numbers.size() > 1 && argument_.numbers.size() < argument_.type.lanes) {
      field.reject("give one number for all lanes, or one for each");
    }
  }

  void takeRange() {
    const ScalarType& type = *argument_.type.scalar;
    auto& range = argument_.numbers;
    range = {type.isReal() ? 0 : type.lowest, type.isReal() ? 1 : type.highest};
    if (!entry_.has("range")) return;
    range = numbersOf(entry_["range"], 2);
    if (range.size() != 2 || range[0] > range[1] ||
        !std::isfinite(static_cast<double>(range[1] - range[0]))) {
      entry_["range"].reject("'range' needs the least and the greatest value, as in [0, 255]");
    }
  }

  void takeContent() {
    if (entry_.has("file")) {
      if (entry_.has("fill")) entry_["fill"].reject("give 'fill' or 'file', not both");
      argument_.fill = Fill::File;
      argument_.file = pathOf(entry_["file"]);
      requireMatch(entry_["file"], argument_.file);
    } else if (entry_.has("fill")) {
      const Field fill = entry_["fill"];
      const std::string word = fill.node().value_or(std::string());
      if (word == "random") {
        argument_.fill = Fill::Random;
        takeRange();
      } else if (word == "index") {
        argument_.fill = Fill::Index;
      } else if (fill.node().is_string() && !RowName{"", parameters_}.find(word)) {
        fill.reject(fmt::format(R"('fill' is {}, and takes "random", "index" or a number)",
                                quotedCell(word)));
      } else {
        takeElement(fill);
      }
    }
    if (entry_.has("range") && argument_.fill != Fill::Random) {
      entry_["range"].reject(R"('range' needs fill = "random")");
    }
  }

  void takeCheck(ExpectFiles expectFiles) {
    for (const char* key : {"tolerance", "expect"}) {
      if (argument_.output || !entry_.has(key)) continue;
      entry_[key].reject(fmt::format("'{}' needs output = true", key));
    }
    if (entry_.has("tolerance")) {
      argument_.tolerance = static_cast<double>(entry_["tolerance"].number(parameters_));
      if (!(argument_.tolerance >= 0 && argument_.tolerance < 1)) {
        entry_["tolerance"].reject("'tolerance' is a share of the value: at least 0, and below 1");
      }
    }
    if (!entry_.has("expect")) return;
    const Field expect = entry_["expect"];
    argument_.expect = pathOf(expect);
    if (expectFiles == ExpectFiles::Check) {
      return requireMatch(expect, argument_.expect, "; --record writes it");
    }
    try {
      checkWritable(argument_.expect);
    } catch (const std::system_error& error) {
      expect.reject(error.what());
    }
  }

  // {NAME} stands for a parameter's value.
  std::filesystem::path pathOf(const Field& field) const {
    std::string name = field.text();
    for (const Parameter& parameter : parameters_) {
      const std::string mark = '{' + parameter.name + '}';
      for (auto at = name.find(mark); at != std::string::npos; at = name.find(mark, at)) {
        name.replace(at, mark.size(), parameter.value);
      }
    }
    std::replace(name.begin(), name.end(), '\\', '/');
    // A file from a stranger's bug report must not make --record overwrite anything else.
    if (!lowerCase(name).ends_with(".npy") || printable(name) != name) {
      field.reject(fmt::format("{} is not the name of a .npy file", quotedCell(name)));
    }
    return (folder_ / name).lexically_normal();
  }

  // A buffer without a count takes the file's.
  void requireMatch(const Field& field, const std::filesystem::path& path,
                    std::string_view advice = "") {
    const ElementType& type = argument_.type;
    try {
      const NpyHeader header = readNpyHeader(path);
      if (header.type != type.scalar) {
        throw InputError(fmt::format("it holds {}, not {} (astype('{}') converts it)",
                                     header.type->name, type.scalar->name, type.scalar->numpyCode));
      }
      const std::uint64_t bytes = header.values * header.type->bytes;
      if (bytes == 0 || bytes > kMostBufferBytes || bytes % type.bytes() != 0) {
        throw InputError(fmt::format("its {} values are no buffer of {} of up to {}", header.values,
                                     type.name(), formatByteSize(kMostBufferBytes)));
      }
      if (argument_.bytes != 0 && argument_.bytes != bytes) {
        throw InputError(fmt::format("it holds {} values, and the buffer {}", header.values,
                                     argument_.bytes / type.scalar->bytes));
      }
      argument_.bytes = bytes;
    } catch (const InputError& error) {
      field.reject(fmt::format("cannot use '{}': {}{}", path.string(), error.what(), advice));
    }
  }

  const Field& entry_;
  const Parameters& parameters_;
  const std::filesystem::path& folder_;
  KernelArgument argument_;
};

}  // namespace

KernelArgument readArgument(const Field& entry, const Parameters& parameters,
                            const std::filesystem::path& folder, ExpectFiles expectFiles) {
  entry.requireKeysAmong({"type", "count", "fill", "range", "file", "output", "tolerance", "expect",
                          "value", "local"});
  ArgumentReader reader(entry, parameters, folder);
  if (entry.has("local")) return reader.localMemory();
  return entry.has("value") ? reader.value() : reader.buffer(expectFiles);
}

}  // namespace clgauge
