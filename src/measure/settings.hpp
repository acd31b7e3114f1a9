#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "metric/launch.hpp"
#include "metric/user_kernels.hpp"

namespace clgauge {

enum class TimerChoice { Auto, Event, Host };

// What a repetition reports of its launches.
enum class Statistic { Mean, Fastest };

// What the flags say about measuring. A supervisor sends it to each worker.
struct Settings {
  int repetitions = 9;
  double minSeconds = 0.02;        // of device time in a repetition
  double mostWallSeconds = 0.016;  // that a repetition of several launches may take, checks and all
  std::uint64_t launches = 0;      // in a repetition, in place of those two; 0 if not given
  bool shortens = true;            // those two, for a row whose launches agree
  double warmUpSeconds = 0;
  double soakSeconds = 30;  // of each row whose repetitions are windows of time
  std::map<std::string, double> soakSecondsOfRow;  // in place of that, by brief name
  Statistic statistic = Statistic::Mean;
  TimerChoice timer = TimerChoice::Auto;
  std::uint64_t maxMemory = 0;  // 0 if not given
  UserKernels kernels;
  std::string dumpFolder;       // empty if not given
  bool dumpsCodeLater = false;  // by a CodeRequest, and not after each row

  // For Google Benchmark.
  bool interleave = false;
  std::string perfCounters;
  int verbosity = 0;
};

// Asks for the code of a row's timed launch, as files in a dump.
struct CodeRequest {
  Launch launch;
  std::string folder;
  bool forPeople = false;  // with the disassembly and the kernel file
};

}  // namespace clgauge
