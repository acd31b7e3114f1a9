#pragma once

#include <memory>
#include <span>
#include <vector>

#include "intercept/kernels.hpp"
#include "intercept/objects.hpp"

namespace clgauge::intercept {

struct Launch {
  KernelTally* tally = nullptr;
  std::uint64_t number = 0;
  std::uint64_t shape = 0;
  std::uint64_t values = 0;
};

// The saving of one launch. Its memories are read in the application's own queue, before and after
// the kernel. No read blocks, because the launch may wait for something that the application has
// yet to do.
class Snapshot {
 public:
  // Null if there is no room for it. Only one that `isDue` makes room.
  static std::unique_ptr<Snapshot> plan(const Kernel& kernel, const Launch& launch,
                                        const LaunchRecord& geometry, cl_command_queue queue,
                                        bool isDue);
  Snapshot() = default;
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  void readInputs(std::span<const cl_event> waits);
  // Null if the launch was refused.
  void readOutputs(cl_event launched);

  // The reads of the inputs that are still under way, which the kernel must wait for.
  std::span<const cl_event> inputReads() const { return inputs_.events; }

  // Writes what has been read so far. True once there is nothing more to wait for.
  bool advance();
  bool hasInputs() const { return stage_ != SavedLaunch::Stage::Reading; }

 private:
  struct Reads {
    std::vector<std::unique_ptr<char[]>> contents;  // for each range; null if it is not read
    std::vector<cl_event> events;
  };

  bool describe(const Kernel& kernel, LaunchRecord record);
  bool takeRoom(bool isDue);
  void read(Reads& reads, bool onlyWritable, std::span<const cl_event> waits);
  bool isOver(Reads& reads);
  void writeInputs();
  void writeOutputs();
  void setStage(SavedLaunch::Stage stage);
  void abandon(Obstacle obstacle);

  Launch launch_;
  cl_command_queue queue_ = nullptr;
  LaunchRecord record_;
  std::vector<Range> ranges_;
  std::string description_;  // what follows the record in its file
  std::string folder_;
  SavedLaunch* saved_ = nullptr;
  SavedLaunch::Stage stage_ = SavedLaunch::Stage::Reading;
  Reads inputs_;
  Reads outputs_;
  cl_event launched_ = nullptr;
  bool awaitsLaunch_ = true;
  bool readFailed_ = false;
};

}  // namespace clgauge::intercept
