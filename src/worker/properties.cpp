#include "worker/properties.hpp"

#include "common/json.hpp"
#include "inventory/inventory.hpp"

namespace clgauge {
namespace {

template <typename Data>
Json toJson(const Data& data) {
  return data;
}

Json toJson(const std::vector<NamedNumbers>& entries) {
  Json list = Json::array();
  for (const NamedNumbers& entry : entries) {
    list.push_back({{"name", entry.name}});
    list.back().update(entry.numbers);
  }
  return list;
}

Listing listingFor(const std::vector<Platform>& platforms, const Message& request) {
  if (!request.contains("platform")) return listLoader();
  const Platform& platform = platforms.at(request.at("platform"));
  if (!request.contains("device")) return listPlatform(platform);
  return listDevice(platform.devices.at(request.at("device")));
}

}  // namespace

Message listProperties(const std::vector<Platform>& platforms, const Message& request) {
  Message properties = Message::array();
  for (const ListedProperty& property : listingFor(platforms, request)) {
    const Json value = property.value ? std::visit([](const auto& data) { return toJson(data); },
                                                   property.value->data)
                                      : Json{{"error", property.error}};
    properties.push_back(
        {{"group", property.group},
         {"name", property.name},
         {"value", value.dump()},
         {"readable", property.value ? property.value->readable : "failed: " + property.error}});
  }
  return properties;
}

}  // namespace clgauge
