#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "device/selection.hpp"
#include "supervisor/output_guard.hpp"

namespace clgauge {

// What --benchmark_out gives, in which %h, %d and %r stand for the host, the device and the rank.
class ResultFileName {
 public:
  ResultFileName(std::string pattern, const std::optional<Rank>& rank)
      : pattern_(std::move(pattern)), rank_(rank) {}

  bool namesTheDevice() const { return withDevice("a") != withDevice("b"); }
  std::filesystem::path of(const DeviceFacts& device) const;
  // For a run that found no device. %d becomes "none".
  std::filesystem::path ofNoDevice() const { return withDevice("none"); }
  // That file must not go on failing a node that has been repaired.
  void removeFileOfNoDevice(OutputGuard& guard) const;

  struct EarlierFile {
    std::filesystem::path path;
    DeviceFacts device;
  };
  // The files of this name that earlier runs left, for the devices that --device=selector would
  // choose among theirs. They tell a device that is gone from a selector that is mistyped.
  std::vector<EarlierFile> earlierFilesFor(const std::string& selector) const;

 private:
  std::string withDevice(const std::string& device) const;

  std::string pattern_;
  std::optional<Rank> rank_;
};

}  // namespace clgauge
