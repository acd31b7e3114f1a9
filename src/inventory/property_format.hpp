#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace clgauge {

struct NamedNumbers {
  std::string name;
  std::map<std::string, std::uint64_t> numbers;
};

struct PropertyValue {
  std::variant<bool, std::uint64_t, std::string, std::vector<std::uint64_t>,
               std::vector<std::string>, std::vector<NamedNumbers>>
      data;
  std::string readable;
};

// The type of a query's answer.
struct PropertyFormat {
  std::size_t size = 0;  // 0 where it varies
  // Nothing if the bytes can't be of this type.
  std::function<std::optional<PropertyValue>(std::string_view bytes)> decode;
};

namespace formats {

using Names = std::map<std::uint64_t, std::string>;

PropertyFormat text();
PropertyFormat words(char separator);  // one text, whose readable form is tidied
PropertyFormat boolean();
PropertyFormat number(std::size_t size, const std::string& unit = "");
PropertyFormat hexadecimal(std::size_t size);
PropertyFormat byteCount(std::size_t size);
PropertyFormat numbers(std::size_t elementSize);
PropertyFormat version();
PropertyFormat namesWithVersions();

// Whatever has no name appears in hexadecimal.
PropertyFormat choice(const Names& names);
PropertyFormat choices(std::size_t elementSize, const Names& names);
// `names` start at bit 0, and each follows `prefix`.
PropertyFormat flags(const std::string& prefix, const std::vector<std::string>& names);
PropertyFormat sparseFlags(const std::string& prefix, const Names& names);  // by bit
PropertyFormat booleans(const std::vector<std::string>& names);  // lists those that are true

PropertyFormat uuid();
PropertyFormat luid();
PropertyFormat pciAddress();
PropertyFormat amdPciAddress();
PropertyFormat queueFamilies();

}  // namespace formats
}  // namespace clgauge
