#pragma once

#include <stdexcept>

namespace clgauge {

enum class ExitCode { Done = 0, Failed = 1, BadInput = 2, NoDevice = 3, NoAnswer = 4 };

// A bad flag, an unreadable input or an unwritable output. The message is one line for the user.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// No usable OpenCL device. The message says how to get one.
class NoDeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace clgauge
