#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "device/facts.hpp"
#include "results/health.hpp"
#include "system/shared_library.hpp"

namespace clgauge {

// The calls into NVIDIA's management library for one card. The library is loaded at run time, and
// its enumerations are as wide as int. Any thread may call it.
class NvmlDevice {
 public:
  using Wide = unsigned long long;

  static constexpr int kSuccess = 0;
  static constexpr int kInsufficientSize = 7;
  static constexpr int kMissingFunction = 13;  // as in an older driver
  static constexpr int kLost = 15;
  static constexpr int kNeedsReset = 16;

  // One of the values that nvml.h numbers as NVML_FI_DEV_..., and the link that it is asked for.
  struct Field {
    unsigned number = 0;
    unsigned link = 0;
  };

  // Nothing for another vendor's device, without the library, or if it doesn't know the card. A
  // card that is lost or needs a reset does open, and answers every call with that status.
  static std::optional<NvmlDevice> open(const DeviceFacts& device);

  template <typename... Arguments>
  int call(const char* function, Arguments... arguments) const {
    if (handle_ == nullptr) return distress();
    return noted(callLibrary(function, handle_, arguments...));
  }

  template <typename Value = unsigned, typename... Selectors>
  std::optional<Value> ask(const char* function, Selectors... selectors) const {
    Value value{};
    return call(function, selectors..., &value) == kSuccess ? std::optional(value) : std::nullopt;
  }

  // Zero in place of no answer.
  template <typename Value = unsigned, typename... Selectors>
  Value read(const char* function, Selectors... selectors) const {
    return ask<Value>(function, selectors...).value_or(Value{});
  }

  // Of those fields that the card gives; nothing if it gives none.
  Count sumOf(const std::vector<Field>& fields) const;
  Count field(unsigned number) const { return sumOf({{number}}); }

  // kLost or kNeedsReset if any call so far has ended with it; otherwise kSuccess.
  int distress() const { return *distress_; }

 private:
  NvmlDevice() = default;

  template <typename... Arguments>
  int callLibrary(const char* name, Arguments... arguments) const {
    auto* function = library_.find<int(Arguments...)>(name);
    return function == nullptr ? kMissingFunction : function(arguments...);
  }
  int noted(int status) const;

  SharedLibrary library_{"libnvidia-ml.so.1"};
  void* handle_ = nullptr;
  std::shared_ptr<std::atomic<int>> distress_ = std::make_shared<std::atomic<int>>(kSuccess);
};

// The card's error counters, and the states that NVIDIA's own health checks look at.
HealthCounts healthCountsOf(const NvmlDevice& card);

}  // namespace clgauge
