#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "common/json.hpp"
#include "system/files.hpp"

namespace clgauge {

std::string readBytes(const std::filesystem::path& path);
std::uint64_t bytesUnder(const std::filesystem::path& folder);

// The folder that a capture goes to. All work is done in a hidden folder within it, so what it held
// stays until `publish`.
class CaptureFolder {
 public:
  // Throws InputError unless it is new, empty, or holds an earlier capture just as that was
  // written.
  explicit CaptureFolder(const std::filesystem::path& path);
  CaptureFolder(const CaptureFolder&) = delete;
  CaptureFolder& operator=(const CaptureFolder&) = delete;
  ~CaptureFolder();

  std::filesystem::path work() const;
  std::filesystem::path draft() const { return work() / "draft"; }
  bool holdsEarlierKernels() const { return holdsEarlierKernels_; }

  // Puts what the draft holds in place of the earlier capture, with `index` as its capture.json.
  void publish(Json index);

 private:
  void requireReplaceable();

  std::string given_;
  std::filesystem::path path_;
  std::optional<Descriptor> lock_;
  Json earlierFiles_ = Json::object();
  bool isNew_ = false;
  bool holdsEarlierKernels_ = false;
};

}  // namespace clgauge
