#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace clgauge {

struct ProcessSpec {
  std::vector<std::string> words;                  // the program, looked up on PATH, then its flags
  std::map<std::string, std::string> environment;  // on top of this process's
  std::filesystem::path output;                    // files for its two streams; inherited if empty
  std::filesystem::path errors;
};

struct ProcessEnd {
  int exitCode = -1;  // -1 if a signal ended it
  int signal = 0;
};

// A child process. It is killed if it is still running when this object goes.
class Process {
 public:
  // Throws std::system_error if the program can't be started.
  explicit Process(const ProcessSpec& spec);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(int signal) const;
  ProcessEnd wait();

 private:
  int id_ = 0;
};

std::filesystem::path ownExecutable();
std::map<std::string, std::string> ownEnvironment();

// A new folder in the system's place for temporary files, removed whole with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clgauge
