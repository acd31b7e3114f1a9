#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

// Why a row has no figure, and what a run warned of. Programs read the code; the text beside it is
// for people, and can be reworded at will.
namespace clgauge {

enum class ReasonCode {
  Other,
  Lacking,        // the device lacks a feature that the row needs
  OverMemoryCap,  // the row needs more memory than the run may use
  RefusedMemory,  // the driver refused memory that the device says it has
  WrongResult,
  MemoryFault,  // a wrong result that a test of the memory found
  BuildFailed,
  WrongEvents,       // the driver's timestamps can't be trusted, and nothing else may time the row
  ImpossibleFigure,  // above a peak that was read from the hardware, or no finite number
  Crashed,           // the driver ended its process, or the process was killed
  Hung,
  NotTried,  // the device was given up before the row's turn
};

enum class WarningCode {
  Other,
  RefusedMemory,  // so a row was measured in less
  EndedEarly,     // the text says why the run did not finish
  BrokenDriver,   // one that is installed did not load, or the one in use broke after the last row
  DeviceInUse,
  SlowLink,
  WrongEvents,  // so the host clock times instead
  UnknownClock,
  Drift,
  AbovePeak,  // of a kind that can't fail a row
  KeyTaken,   // by --benchmark_context
  PartialDump,
};

struct Warning {
  WarningCode code = WarningCode::Other;
  std::string text;
};

// Costs a row its figure.
class RowError : public std::runtime_error {
 public:
  RowError(ReasonCode why, const std::string& text) : std::runtime_error(text), code(why) {}
  ReasonCode code;
};

// As in a result file, such as "wrong_result". A name that a later release adds reads as Other.
std::string_view nameOf(ReasonCode code);
std::string_view nameOf(WarningCode code);
ReasonCode reasonCodeNamed(std::string_view name);
WarningCode warningCodeNamed(std::string_view name);

}  // namespace clgauge
