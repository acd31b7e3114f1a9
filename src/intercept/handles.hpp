#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

namespace clgauge::intercept {

// What is known of OpenCL objects of one kind, for any thread. A driver may call back into the
// application at any time, so the lock is never held across a call into it.
template <typename Facts>
class Handles {
 public:
  void set(const void* handle, Facts facts) {
    const std::lock_guard lock(mutex_);
    facts_[handle] = std::move(facts);
  }

  void erase(const void* handle) {
    const std::lock_guard lock(mutex_);
    facts_.erase(handle);
  }

  std::optional<Facts> find(const void* handle) {
    const std::lock_guard lock(mutex_);
    const auto found = facts_.find(handle);
    return found == facts_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<const void*, Facts> facts_;
};

}  // namespace clgauge::intercept
