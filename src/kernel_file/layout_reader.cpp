#include "kernel_file/layout_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/text.hpp"
#include "kernel_file/kernel_file.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostMembers = 128;
constexpr std::size_t kMostStructureBytes = kMiB;
constexpr std::size_t kDeepestStructure = 8;

std::size_t roundedUp(std::size_t bytes, std::size_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

std::vector<long double> numbersOf(const Field& list, const ScalarType& type, std::size_t most) {
  std::vector<long double> numbers;
  for (const Field& field : list.elements(most)) {
    const long double number = field.number(type.isReal() ? Division::Exact : Division::RoundsDown);
    const bool inRange = number >= type.lowest && number <= type.highest;
    const bool fits =
        type.isReal() ? inRange || !std::isfinite(number) : inRange && number == std::floor(number);
    if (!fits) field.reject(fmt::format("{} is no {}", static_cast<double>(number), type.name));
    numbers.push_back(number);
  }
  return numbers;
}

Fill constantFill(const Field& list, const Member& member) {
  const std::vector<long double> numbers = numbersOf(list, *member.type, member.lanes);
  if (numbers.size() > 1 && numbers.size() < member.lanes) {
    list.reject("give one number for all lanes, or one for each");
  }
  return {Fill::Kind::Numbers, numbers};
}

Fill randomFill(const Field& entry, const ScalarType& type) {
  if (!entry.has("range")) {
    return {Fill::Kind::Random,
            {type.isReal() ? 0 : type.lowest, type.isReal() ? 1 : type.highest}};
  }
  const std::vector<long double> range = numbersOf(entry["range"], type, 2);
  if (range.size() != 2 || range[0] > range[1] ||
      !std::isfinite(static_cast<double>(range[1] - range[0]))) {
    entry["range"].reject("'range' needs the least and the greatest value, as in [0, 255]");
  }
  return {Fill::Kind::Random, range};
}

Fill fillOf(const Field& entry, const Member& member) {
  const std::string word = entry.has("fill") ? entry["fill"].node().value_or(std::string()) : "";
  if (word == "random") return randomFill(entry, *member.type);
  if (entry.has("range")) entry["range"].reject(R"('range' needs fill = "random")");
  if (entry.has("value")) return constantFill(entry["value"], member);
  if (!entry.has("fill")) return {};
  if (word == "index") return {Fill::Kind::Index};
  if (isMadeOf(word) && !parseNumber(word.substr(0, 1)) &&
      !RowName{"", entry.parameters()}.find(word)) {
    entry["fill"].reject(
        fmt::format(R"('fill' is {}, and takes "random", "index" or a number)", quotedCell(word)));
  }
  return constantFill(entry["fill"], member);
}

// `filling` is the entry itself, or the structure around it if only that has a fill.
Layout layoutOf(const Field& entry, const Field& filling, std::size_t depth);

// One field of a structure, with all its elements if it is an array.
Layout fieldLayoutOf(const Field& field, const Field& around, std::size_t depth) {
  field.requireOnly("a field",
                    {"type", "count", "value", "fill", "range", "fields", "packed", "align"});
  const Field& filling = field.has("value") || field.has("fill") ? field : around;
  const std::size_t count = field.has("count") ? field["count"].count(kMostStructureBytes) : 1;
  if (field["type"].text() != "struct" && elementTypeOf(field["type"]).lanes != 3) {
    const ElementType type = elementTypeOf(field["type"]);
    Member array{type.scalar, 0, type.lanes * count};
    array.fill = fillOf(filling, array);
    return {{array}, type.bytes() * count, type.bytes()};
  }
  const Layout one = layoutOf(field, filling, depth + 1);
  Layout array{.bytes = one.bytes * count, .alignment = one.alignment};
  for (std::size_t index = 0; index < count && array.members.size() <= kMostMembers; ++index) {
    for (Member member : one.members) {
      member.offset += index * one.bytes;
      member.name.insert(
          0, (count > 1 ? fmt::format("[{}]", index) : "") + (member.name.empty() ? "" : ", "));
      array.members.push_back(std::move(member));
    }
  }
  return array;
}

std::size_t alignmentOf(const Field& entry, std::size_t natural) {
  if (!entry.has("align")) return natural;
  const std::size_t alignment = entry["align"].count(4 * kKiB);
  if (!std::has_single_bit(alignment)) entry["align"].reject("'align' must be a power of two");
  return std::max(alignment, natural);
}

Layout structureOf(const Field& entry, const Field& filling, std::size_t depth) {
  if (depth > kDeepestStructure) {
    entry.reject(fmt::format("structures nest at most {} deep", kDeepestStructure));
  }
  Layout structure{.fileType = ElementType::named("uchar")->scalar};
  std::size_t position = 0;
  for (const Field& field : entry["fields"].elements(kMostMembers)) {
    const Layout part = fieldLayoutOf(field, filling, depth);
    const std::size_t alignment = alignmentOf(field, entry.isOn("packed") ? 1 : part.alignment);
    const std::size_t offset = roundedUp(structure.bytes, alignment);
    for (Member member : part.members) {
      member.offset += offset;
      member.name.insert(0, fmt::format("field {}", position));
      structure.members.push_back(std::move(member));
    }
    structure.bytes = offset + part.bytes;
    structure.alignment = std::max(structure.alignment, alignment);
    if (structure.members.size() > kMostMembers || structure.bytes > kMostStructureBytes) {
      field.reject(fmt::format("a structure has at most {} fields and {}", kMostMembers,
                               formatByteSize(kMostStructureBytes)));
    }
    ++position;
  }
  structure.alignment = alignmentOf(entry, structure.alignment);
  structure.bytes = roundedUp(structure.bytes, structure.alignment);
  return structure;
}

Layout layoutOf(const Field& entry, const Field& filling, std::size_t depth) {
  if (entry["type"].text() == "struct") return structureOf(entry, filling, depth);
  for (const std::string key : {"fields", "packed"}) {
    if (entry.has(key)) entry[key].reject(fmt::format(R"('{}' needs type = "struct")", key));
  }
  const ElementType type = elementTypeOf(entry["type"]);
  Member member{type.scalar, 0, type.lanes};
  member.fill = fillOf(filling, member);
  return {{member}, type.bytes(), type.bytes(), type, type.scalar};
}

}  // namespace

ElementType elementTypeOf(const Field& type) {
  const std::string name = type.text();
  if (const auto known = ElementType::named(name)) return *known;
  std::vector<std::string> names = {"struct", "sampler_t"};
  for (const ScalarType& scalar : scalarTypes()) names.emplace_back(scalar.name);
  for (const ImageKind& kind : imageKinds()) names.emplace_back(kind.name);
  const bool isVector = !name.empty() && name.back() >= '0' && name.back() <= '9';
  type.reject(fmt::format(
      "unknown type {}{}", quotedCell(name),
      isVector ? "; vectors have 2, 3, 4, 8 or 16 lanes, as in float4" : didYouMean(name, names)));
}

Layout readLayout(const Field& entry) { return layoutOf(entry, entry, 1); }

std::optional<ImageShape> readImageShape(const Field& entry) {
  if (!entry["type"].text().starts_with("image")) return std::nullopt;
  ImageShape image{&entry["type"].choiceOf(imageKinds()),
                   &entry["channels"].choiceOf(channelOrders()),
                   &entry["format"].choiceOf(channelFormats())};
  if (image.kind->isDepth != (image.order->name == "DEPTH")) {
    entry["channels"].reject(R"(channels = "DEPTH" and the depth images' types need each other)");
  }
  const std::size_t packed = image.format->packed.size();
  if (packed != 0 && packed != image.order->channels && image.order->name != "RGBx") {
    entry["format"].reject(fmt::format("{} packs {} channels, and {} has {}", image.format->name,
                                       packed, image.order->name, image.order->channels));
  }
  std::size_t axis = 0;
  for (const Field& size : entry["size"].elements(image.kind->dimensions, image.kind->dimensions)) {
    image.size.at(axis++) = size.count(kMostBufferBytes);
  }
  return image;
}

Layout readPixelLayout(const Field& entry, const ImageShape& image) {
  const ChannelFormat& format = *image.format;
  Layout pixel{.bytes = format.storage->bytes, .fileType = format.storage};
  for (const ScalarType& channel : format.packed) {
    pixel.members.push_back({&channel, 0, 1, fmt::format("channel {}", pixel.members.size())});
  }
  if (format.packed.empty()) {
    pixel.bytes *= image.order->channels;
    // A last channel named x is padding.
    const std::size_t padding = image.order->name.ends_with('x') ? 1 : 0;
    pixel.members = {{format.storage, 0, image.order->channels - padding}};
  }
  for (Member& member : pixel.members) member.fill = fillOf(entry, member);
  return pixel;
}

}  // namespace clgauge
