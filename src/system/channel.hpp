#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "system/files.hpp"

namespace clgauge {

// One end of a two-way connection between processes, which carries lines of text.
class Channel {
 public:
  explicit Channel(int descriptor) : socket_(descriptor) {}

  static std::pair<std::unique_ptr<Channel>, std::unique_ptr<Channel>> makePair();

  int descriptor() const { return socket_.number(); }
  bool closed() const { return closed_; }

  // Any thread may send. A line to an end that is gone is dropped; receiving then shows the channel
  // closed.
  void send(const std::string& line) const;
  // Nothing if no whole line came in that time, a signal arrived, or the other end is gone.
  std::optional<std::string> receive(double seconds);
  // Waits however long it takes. Nothing once the other end is gone.
  std::optional<std::string> awaitLine();

 private:
  Descriptor socket_;
  mutable std::mutex sending_;
  std::string unread_;
  bool closed_ = false;
};

}  // namespace clgauge
