#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/errors.hpp"
#include "measure/settings.hpp"
#include "metric/selection.hpp"
#include "supervisor/output_guard.hpp"
#include "supervisor/outputs.hpp"
#include "supervisor/worker_process.hpp"
#include "tables/spec_table.hpp"

namespace clgauge {

class Session;

struct RunRequest {
  std::vector<SelectedRow> rows;
  std::string devices;  // as --device gives them
  Settings settings;
  WorkerSpec worker;
  OutputSettings outputs;  // its file may hold %h, %d and %r
  OutputGuard guard;       // knows the run's inputs
  std::optional<SpecTable> spec;
  Context userContext;
  bool needsAccelerator = false;  // "all" never falls back to a CPU
  // Called on each device's thread. True if it has asked for rows again: see Session::again.
  std::function<bool(Session&)> afterLastRow;
};

struct RunOutcome {
  ExitCode exitCode = ExitCode::Done;
  std::vector<std::filesystem::path> files;  // one for each device, if the request names a file
};

// Measures the rows on each device that the request chooses, in workers, and writes every output.
// Throws InputError for a bad choice of device or an output that can't be written, and
// NoDeviceError if there is no device. A signal ends the process, once all is written.
RunOutcome runRows(RunRequest request);

}  // namespace clgauge
