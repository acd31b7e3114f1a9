#pragma once

#include <memory>
#include <string>
#include <vector>

#include "supervisor/worker_process.hpp"

namespace clgauge {

// What the installed drivers offer, as a worker found it.
struct Drivers {
  WorkerSpec spec;                        // for further workers; it leaves out the broken drivers
  std::unique_ptr<WorkerProcess> worker;  // has loaded them, and is free for the taking
  std::vector<Platform> platforms;
  std::vector<std::string> libraries;  // the file that serves each platform; empty if unknown
  std::vector<std::string> warnings;
  std::string broken;  // names the drivers that crashed or hung while loading
  std::string whyNoDevice;

  // Throws NoDeviceError, with the likely cause, if there are none.
  std::vector<Device> devices() const;
};

// If loading kills the worker, tries each driver alone and goes on with those that load. Throws
// std::runtime_error, naming the drivers, if none does.
Drivers loadDrivers(const WorkerSpec& spec);

// Those of the spec's own settings that tell a loader what to load, as text. Empty if none does.
std::string namedDrivers(const WorkerSpec& spec);
// Loads just what they name, with either loader and whatever this process's environment names.
// Throws InputError unless all of it loads.
Drivers loadNamedDrivers(WorkerSpec spec);

// Unpinned, PoCL's threads often share a core. Pinned, they take the first cores whatever else was
// given those, so this pins them only in a process that has the machine to itself.
void steadyPocl(WorkerSpec& spec);

}  // namespace clgauge
