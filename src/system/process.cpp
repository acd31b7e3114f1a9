#include "system/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

namespace clgauge {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (auto& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

void redirect(posix_spawn_file_actions_t& actions, int stream, const std::filesystem::path& file) {
  if (file.empty()) return;
  posix_spawn_file_actions_addopen(&actions, stream, file.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0666);
}

}  // namespace

Process::Process(const ProcessSpec& spec) {
  auto environment = ownEnvironment();
  for (const auto& [name, value] : spec.environment) environment[name] = value;
  std::vector<std::string> settings;
  settings.reserve(environment.size());
  for (const auto& [name, value] : environment) settings.push_back(name + "=" + value);
  auto words = spec.words;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  redirect(actions, STDOUT_FILENO, spec.output);
  redirect(actions, STDERR_FILENO, spec.errors);
  const int error = posix_spawnp(&id_, words.front().c_str(), &actions, nullptr,
                                 pointersTo(words).data(), pointersTo(settings).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + words.front());
  }
}

Process::~Process() {
  if (id_ == 0) return;
  send(SIGKILL);
  wait();
}

void Process::send(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

ProcessEnd Process::wait() {
  int status = 0;
  pid_t ended = 0;
  do {
    ended = waitpid(id_, &status, 0);
  } while (ended < 0 && errno == EINTR);
  id_ = 0;
  if (ended < 0) return {};
  if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status)};
  return {.exitCode = WEXITSTATUS(status)};
}

std::filesystem::path ownExecutable() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::map<std::string, std::string> ownEnvironment() {
  std::map<std::string, std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string setting = *entry;
    const auto equals = setting.find('=');
    if (equals != std::string::npos) {
      environment.emplace(setting.substr(0, equals), setting.substr(equals + 1));
    }
  }
  return environment;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "clgauge-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + pattern);
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace clgauge
