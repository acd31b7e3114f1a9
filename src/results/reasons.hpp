#pragma once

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
  NotTried,  // the device was given up before the row's turn
};

enum class WarningCode {
  Other,
  RefusedMemory,  // so a row was measured in less
  EndedEarly,     // the text says why the run did not finish
};

struct Warning {
  WarningCode code = WarningCode::Other;
  std::string text;
};

// As in a result file, such as "wrong_result". A name that a later release adds reads as Other.
std::string_view nameOf(ReasonCode code);
std::string_view nameOf(WarningCode code);
ReasonCode reasonCodeNamed(std::string_view name);
WarningCode warningCodeNamed(std::string_view name);

}  // namespace clgauge
