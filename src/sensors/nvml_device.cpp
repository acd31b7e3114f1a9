#include "sensors/nvml_device.hpp"

#include <string>

#include "vendors/products.hpp"

namespace clgauge {
namespace {

// As nvmlFieldValue_t.
struct FieldValue {
  unsigned field;
  unsigned scope;
  long long timestamp;
  long long latency;
  int type;
  int status;
  union {
    NvmlDevice::Wide wide;
    unsigned narrow;
  };
};

Count countOf(const FieldValue& value) {
  enum Type { UnsignedInt = 1, UnsignedLong, UnsignedLongLong, LongLong, Int };
  if (value.status != NvmlDevice::kSuccess || value.type < UnsignedInt || value.type > Int) {
    return std::nullopt;
  }
  return value.type == UnsignedInt || value.type == Int ? value.narrow : value.wide;
}

}  // namespace

std::optional<NvmlDevice> NvmlDevice::open(const DeviceFacts& device) {
  if (device.vendorId != kNvidiaVendor || device.isCpu()) return std::nullopt;
  NvmlDevice card;
  // Only the first start takes time, so the library is left running.
  int status = card.callLibrary("nvmlInit_v2");
  const auto finds = [&](const char* function, const std::string& key) {
    status = card.callLibrary(function, key.c_str(), &card.handle_);
    return status == kSuccess;
  };
  // Old drivers give no UUID, and a MIG instance may give its own instead of the card's. A search
  // by UUID also fails if any other card is lost, so only the last status counts.
  const bool found =
      status == kSuccess &&
      ((!device.uuid.empty() && finds("nvmlDeviceGetHandleByUUID", "GPU-" + device.uuid)) ||
       (!device.pciAddress.empty() &&
        finds("nvmlDeviceGetHandleByPciBusId_v2", device.pciAddress)));
  if (found) return card;
  card.handle_ = nullptr;
  card.noted(status);
  return card.distress() == kSuccess ? std::nullopt : std::optional(card);
}

int NvmlDevice::noted(int status) const {
  if (status == kLost || (status == kNeedsReset && distress() != kLost)) *distress_ = status;
  return status;
}

Count NvmlDevice::sumOf(const std::vector<Field>& fields) const {
  std::vector<FieldValue> values;
  values.reserve(fields.size());
  for (const Field& each : fields) values.push_back({.field = each.number, .scope = each.link});
  const auto count = static_cast<int>(values.size());
  if (count == 0 || call("nvmlDeviceGetFieldValues", count, values.data()) != kSuccess) return {};
  Count sum;
  for (const FieldValue& value : values) {
    noted(value.status);
    if (const Count part = countOf(value)) sum = sum.value_or(0) + *part;
  }
  return sum;
}

}  // namespace clgauge
