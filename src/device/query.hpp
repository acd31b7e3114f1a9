#pragma once

#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The clGet...Info calls, made safe against drivers that misstate sizes.
namespace clgauge {

// Such a call with its object and property bound: takes the room, the place, and where to put the
// size that is needed. Returns OpenCL's status.
using InfoCall = std::function<int(std::size_t room, void* place, std::size_t* size)>;

struct Answer {
  std::string bytes;
  std::string error;  // empty if the query succeeded
};

// `size` is that of the answer's type; without one, the driver is asked for it.
Answer ask(const InfoCall& call, std::size_t size = 0);

template <typename Query, typename Handle>
Answer ask(Query query, Handle handle, unsigned property, std::size_t size = 0) {
  const auto bound = [=](std::size_t room, void* place, std::size_t* needed) {
    return query(handle, property, room, place, needed);
  };
  return ask(bound, size);
}

// Printable, without the padding at its ends.
std::string textOf(std::string_view bytes);

constexpr std::size_t kUuidBytes = 16;
constexpr std::size_t kPciInfoBytes = 16;
constexpr std::size_t kAmdTopologyBytes = 24;

// Nothing where the bytes don't have the type's shape.
std::optional<std::string> uuidIn(std::string_view bytes);        // 8-4-4-4-12 in lower case
std::optional<std::string> pciAddressIn(std::string_view bytes);  // "0000:3b:00.0"
std::optional<std::string> amdPciAddressIn(std::string_view bytes);

// As many whole values as the bytes hold.
template <typename Value>
std::vector<Value> valuesOf(std::string_view bytes) {
  std::vector<Value> values(bytes.size() / sizeof(Value));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Value));
  return values;
}

template <typename Value>
Value firstValueOf(const Answer& answer, Value fallback = {}) {
  const auto values = valuesOf<Value>(answer.bytes);
  return values.empty() ? fallback : values.front();
}

}  // namespace clgauge
