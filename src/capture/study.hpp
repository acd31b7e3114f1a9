#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/json.hpp"

// Replays a recorded launch to learn what its record doesn't say: the types of its arguments, which
// memory it writes, and how far its results may move. Then writes its kernel file.
namespace clgauge {

struct StudyRequest {
  std::string launchFolder;
  std::string kernelFile;  // to write. Its program is in the folder of the same name, without .cl
  std::string options;
  std::string application;
  std::string origin;  // a sentence for the file's head
  double share = 0;
  std::uint64_t mostBytes = 0;  // of its data
  bool finished = false;        // the record has what the launch gave
  bool mayLaunch = false;       // false for one that crashed or hung
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyRequest, launchFolder, kernelFile, options, application,
                                   origin, share, mostBytes, finished, mayLaunch)

struct StudyAnswer {
  std::string device;  // as for --device
  bool isCpu = false;
  std::vector<std::string> notes;
  int skipCode = -1;  // a SkipCode, if there is no file
  std::string reason;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StudyAnswer, device, isCpu, notes, skipCode, reason)

// These two are files of the launch's folder.
constexpr const char* kStudyRequestFile = "request.json";
constexpr const char* kStudyAnswerFile = "answer.json";

// It loads the driver and gives a kernel inputs that it never had, so it needs a process of its
// own. If that dies, another goes on without the trial that killed it.
void serveStudy(const std::filesystem::path& launchFolder);

}  // namespace clgauge
