#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "supervisor/session.hpp"

namespace clgauge {

// One side of a comparison: a build of clgauge, its measuring flags and its environment.
struct SideRequest {
  std::string name;  // as messages call it
  RunRequest run;    // without rows, since only the side's own build can list those
  std::string filter;
  // A turn is one repetition. Unless flags say otherwise, it has one launch, and the noise decides
  // how many there are.
  std::uint64_t launchesInTurn = 1;  // 0 for as many as --benchmark_min_time takes
  std::optional<std::size_t> turns;  // in a round
};

// A side that is ready to be measured: its driver is the one that was asked for, and has a kernel
// cache to itself. A Supervision must outlive it.
class Side {
 public:
  // Throws InputError or NoDeviceError, naming the side.
  explicit Side(SideRequest request);
  Side(const Side&) = delete;
  Side& operator=(const Side&) = delete;
  ~Side() = default;

  const SideRequest& request() const { return request_; }
  const std::string& name() const { return request_.name; }
  const RowNames& rows() const { return rows_; }

  // For the rounds that follow: where it saves its kernels' outputs, or finds the other side's.
  void shareOutputs(const std::string& saveIn, const std::string& matchIn) {
    request_.run.settings.kernels.saveOutputsIn = saveIn;
    request_.run.settings.kernels.matchOutputsIn = matchIn;
  }

  // Each round has a session of its own.
  void beginRound(RowNames rows);
  Session& session() { return *session_; }
  // One that belongs to no round, with the device open.
  std::unique_ptr<Session> sessionAside() const;

  // What the row was last timed with. Nothing if it wasn't, or if it has been omitted since.
  std::optional<Launch> launchOf(const std::string& row) const;
  bool gaveWrongResult(const std::string& row) const;

  // Throws InputError if the sides name different drivers, and one file serves them both,
  // or if one has fallen back on another platform unasked.
  void requireOwnDriver(const Side& other) const;

 private:
  void listRows();
  void loadDriver();

  SideRequest request_;
  TemporaryFolder scratch_;
  std::string namedDrivers_;
  std::string library_;
  RowNames rows_;
  Drivers drivers_;
  DeviceFacts device_;
  std::unique_ptr<Session> session_;
  std::map<std::string, Launch> earlierLaunches_;
  std::map<std::string, ReasonCode> omitted_;
};

}  // namespace clgauge
