#include "support/run.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <fstream>
#include <set>
#include <sstream>

namespace clgauge::test {

namespace {

// PoCL can fail a build that another process is writing to the same cache, so tests that run side
// by side each take the first cache that is free, and hold it until they end.
std::string ownKernelCache() {
  static const std::string folder = [] {
    for (int slot = 0;; ++slot) {
      std::string candidate = CLGAUGE_BUILD_DIR "/pocl-cache/" + std::to_string(slot);
      std::filesystem::create_directories(candidate);
      if (flock(open(candidate.c_str(), O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB) == 0 ||
          errno != EWOULDBLOCK) {
        return candidate;
      }
    }
  }();
  return folder;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit " << outcome.exitCode << ", signal " << outcome.signal << "\noutput:\n"
                << outcome.output << "\nerrors:\n"
                << outcome.errors;
}

Outcome runProgram(const Words& words, const Environment& environment) {
  const TemporaryFolder folder;
  const ProcessSpec spec{words, environment, folder.path() / "output", folder.path() / "errors"};
  const ProcessEnd end = Process(spec).wait();
  return {end.exitCode, end.signal, readFile(spec.output), readFile(spec.errors)};
}

std::string benchPath() { return CLGAUGE_BUILD_DIR "/bench"; }

Environment onPocl(Environment extra) {
  // Tests run side by side, and pinned PoCL processes would fight over the same cores.
  extra.insert({{"OCL_ICD_VENDORS", CLGAUGE_BUILD_DIR "/test/vendors/"},
                {"POCL_CACHE_DIR", ownKernelCache()},
                {"POCL_AFFINITY", "0"},
                {"OCL_ICD_FILENAMES", ""},
                {"CLGAUGE_DEVICE", ""}});
  return extra;
}

Outcome runBench(Words flags, const Environment& environment) {
  flags.insert(flags.begin(), benchPath());
  return runProgram(flags, onPocl(environment));
}

std::string readFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

void writeFile(const std::filesystem::path& path, const std::string& content) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  if (!(file << content).flush()) throw std::runtime_error("cannot write " + path.string());
}

nlohmann::json parseStrictJson(const std::string& text) {
  using Json = nlohmann::json;
  std::vector<std::set<std::string>> openObjects;
  return Json::parse(text, [&](int /*depth*/, Json::parse_event_t event, Json& parsed) {
    if (event == Json::parse_event_t::object_start) openObjects.emplace_back();
    if (event == Json::parse_event_t::object_end) openObjects.pop_back();
    if (event == Json::parse_event_t::key &&
        !openObjects.back().insert(parsed.get<std::string>()).second) {
      throw std::runtime_error("repeated key " + parsed.dump());
    }
    return true;
  });
}

}  // namespace clgauge::test
