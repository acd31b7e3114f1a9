#include "system/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <system_error>

namespace clgauge {

std::pair<std::unique_ptr<Channel>, std::unique_ptr<Channel>> Channel::makePair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect two processes");
  }
  return {std::make_unique<Channel>(ends[0]), std::make_unique<Channel>(ends[1])};
}

void Channel::send(const std::string& line) const {
  const std::string whole = line + '\n';
  const std::lock_guard oneAtATime(sending_);
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t sent = ::send(descriptor(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) rest.remove_prefix(sent);
  }
}

std::optional<std::string> Channel::receive(double seconds) {
  while (unread_.find('\n') == std::string::npos) {
    pollfd readable{descriptor(), POLLIN, 0};
    if (poll(&readable, 1, static_cast<int>(std::ceil(1e3 * seconds))) <= 0) return std::nullopt;
    std::array<char, 16384> bytes;
    const ssize_t count = read(descriptor(), bytes.data(), bytes.size());
    closed_ = count == 0 || (count < 0 && errno != EINTR);
    if (count <= 0) return std::nullopt;
    unread_.append(bytes.data(), count);
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

std::optional<std::string> Channel::awaitLine() {
  std::optional<std::string> line;
  while (!line && !closed_) line = receive(3600);
  return line;
}

}  // namespace clgauge
