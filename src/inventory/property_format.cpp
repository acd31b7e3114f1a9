#include "inventory/property_format.hpp"

#include <fmt/ranges.h>

#include "common/text.hpp"
#include "common/units.hpp"
#include "device/query.hpp"

namespace clgauge::formats {
namespace {

using Decoded = std::optional<PropertyValue>;
using Numbers = std::vector<std::uint64_t>;

constexpr std::size_t kUintBytes = 4;
constexpr std::size_t kUlong = 8;
constexpr std::size_t kNameBytes = 64;

std::uint64_t numberIn(std::string_view bytes) {
  return bytes.size() == kUintBytes ? valuesOf<std::uint32_t>(bytes).at(0)
                                    : valuesOf<std::uint64_t>(bytes).at(0);
}

// Nothing if the last one is cut off.
std::optional<std::vector<std::string_view>> elementsIn(std::string_view bytes, std::size_t size) {
  if (bytes.size() % size != 0) return std::nullopt;
  std::vector<std::string_view> elements;
  for (; !bytes.empty(); bytes.remove_prefix(size)) elements.push_back(bytes.substr(0, size));
  return elements;
}

// A field of fixed size, which may have no NUL, or rubbish after it.
std::string nameIn(std::string_view field) { return textOf(field.substr(0, field.find('\0'))); }

std::string dotted(std::uint64_t version) {
  return fmt::format("{}.{}.{}", version >> 22U, (version >> 12U) & 0x3FFU, version & 0xFFFU);
}

std::string inHexadecimal(std::uint64_t value) { return fmt::format("{:#x}", value); }

std::string nameOf(std::uint64_t value, const Names& names) {
  return names.contains(value) ? names.at(value) : inHexadecimal(value);
}

template <typename Items>
std::string joined(const Items& items, std::string_view separator = ", ") {
  return fmt::format("{}", fmt::join(items, separator));
}

PropertyValue plainText(const std::string& value) { return {value, value}; }
PropertyValue nameList(const std::vector<std::string>& names) { return {names, joined(names)}; }

PropertyFormat fromNumber(std::size_t size, std::function<PropertyValue(std::uint64_t)> decode) {
  return {size, [decode = std::move(decode)](auto bytes) { return decode(numberIn(bytes)); }};
}

PropertyFormat shownAs(std::size_t size, std::function<std::string(std::uint64_t)> show) {
  return fromNumber(size, [show = std::move(show)](auto n) { return PropertyValue{n, show(n)}; });
}

PropertyFormat fromNumbers(std::size_t elementSize,
                           std::function<PropertyValue(const Numbers&)> decode) {
  return {0, [elementSize, decode = std::move(decode)](std::string_view bytes) -> Decoded {
            const auto elements = elementsIn(bytes, elementSize);
            if (!elements) return std::nullopt;
            Numbers values;
            for (const auto element : *elements) values.push_back(numberIn(element));
            return decode(values);
          }};
}

PropertyFormat records(std::size_t size, NamedNumbers (*decode)(std::string_view),
                       std::string (*show)(const NamedNumbers&)) {
  return {0, [=](std::string_view bytes) -> Decoded {
            const auto elements = elementsIn(bytes, size);
            if (!elements) return std::nullopt;
            std::vector<NamedNumbers> decoded;
            std::vector<std::string> shown;
            for (const auto element : *elements) {
              decoded.push_back(decode(element));
              shown.push_back(fmt::format("{} ({})", decoded.back().name, show(decoded.back())));
            }
            return PropertyValue{decoded, joined(shown)};
          }};
}

PropertyFormat identifier(std::size_t size, std::optional<std::string> (*read)(std::string_view)) {
  return {size, [read](std::string_view bytes) -> Decoded {
            const auto value = read(bytes);
            return value ? Decoded(plainText(*value)) : std::nullopt;
          }};
}

}  // namespace

PropertyFormat text() {
  return {0, [](std::string_view bytes) { return plainText(textOf(bytes)); }};
}

PropertyFormat words(char separator) {
  return {0, [separator](std::string_view bytes) {
            const std::string whole = textOf(bytes);
            auto parts = split(whole, separator);
            std::erase(parts, "");
            return PropertyValue{whole, joined(parts)};
          }};
}

PropertyFormat boolean() {
  return fromNumber(kUintBytes, [](auto n) {
    return PropertyValue{n != 0, n != 0 ? "yes" : "no"};
  });
}

PropertyFormat number(std::size_t size, const std::string& unit) {
  return shownAs(size, [unit](auto n) { return std::to_string(n) + unit; });
}

PropertyFormat hexadecimal(std::size_t size) { return shownAs(size, inHexadecimal); }

PropertyFormat byteCount(std::size_t size) { return shownAs(size, formatByteSize); }

PropertyFormat numbers(std::size_t elementSize) {
  return fromNumbers(elementSize, [](auto& all) { return PropertyValue{all, joined(all)}; });
}

PropertyFormat version() { return shownAs(kUintBytes, dotted); }

PropertyFormat namesWithVersions() {
  return records(
      kUintBytes + kNameBytes,
      [](std::string_view bytes) -> NamedNumbers {
        return {nameIn(bytes.substr(kUintBytes)),
                {{"version", numberIn(bytes.substr(0, kUintBytes))}}};
      },
      [](const NamedNumbers& entry) { return dotted(entry.numbers.at("version")); });
}

PropertyFormat choice(const Names& names) {
  return fromNumber(kUintBytes, [names](auto n) { return plainText(nameOf(n, names)); });
}

PropertyFormat choices(std::size_t elementSize, const Names& names) {
  return fromNumbers(elementSize, [names](const Numbers& values) {
    std::vector<std::string> chosen;
    for (const std::uint64_t value : values) {
      if (value != 0) chosen.push_back(nameOf(value, names));  // 0 stands for an empty list
    }
    return nameList(chosen);
  });
}

PropertyFormat flags(const std::string& prefix, const std::vector<std::string>& names) {
  Names byBit;
  for (const std::string& name : names) byBit.emplace(byBit.size(), name);
  return sparseFlags(prefix, byBit);
}

PropertyFormat sparseFlags(const std::string& prefix, const Names& names) {
  return fromNumber(kUlong, [=](std::uint64_t bits) {
    std::vector<std::string> full;
    std::vector<std::string> brief;
    for (std::size_t bit = 0; bit < 64; ++bit) {
      const std::uint64_t mask = std::uint64_t{1} << bit;
      if ((bits & mask) == 0) continue;
      brief.push_back(names.contains(bit) ? names.at(bit) : inHexadecimal(mask));
      full.push_back(names.contains(bit) ? prefix + names.at(bit) : brief.back());
    }
    return PropertyValue{full, joined(brief)};
  });
}

PropertyFormat booleans(const std::vector<std::string>& names) {
  return {names.size() * kUintBytes, [names](std::string_view bytes) {
            const auto fields = valuesOf<std::uint32_t>(bytes);
            std::vector<std::string> set;
            for (std::size_t i = 0; i < names.size(); ++i) {
              if (fields.at(i) != 0) set.push_back(names[i]);
            }
            return nameList(set);
          }};
}

PropertyFormat uuid() { return identifier(kUuidBytes, uuidIn); }

PropertyFormat luid() {
  return {8, [](std::string_view bytes) {
            return plainText(fmt::format("{:02x}", fmt::join(valuesOf<std::uint8_t>(bytes), "")));
          }};
}

PropertyFormat pciAddress() { return identifier(kPciInfoBytes, pciAddressIn); }

PropertyFormat amdPciAddress() { return identifier(kAmdTopologyBytes, amdPciAddressIn); }

// cl_queue_family_properties_intel, with the padding at its end.
PropertyFormat queueFamilies() {
  return records(
      3 * kUlong + kNameBytes,
      [](std::string_view bytes) -> NamedNumbers {
        return {nameIn(bytes.substr(2 * kUlong + kUintBytes, kNameBytes)),
                {{"properties", numberIn(bytes.substr(0, kUlong))},
                 {"capabilities", numberIn(bytes.substr(kUlong, kUlong))},
                 {"count", numberIn(bytes.substr(2 * kUlong, kUintBytes))}}};
      },
      [](const NamedNumbers& family) { return std::to_string(family.numbers.at("count")); });
}

}  // namespace clgauge::formats
