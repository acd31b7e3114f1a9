#pragma once

#include <string>
#include <vector>

#include "ledger/ledger.hpp"
#include "system/process.hpp"

namespace clgauge {

// A new, empty ledger that other processes can attach by its ID.
class SharedLedger {
 public:
  SharedLedger();
  SharedLedger(const SharedLedger&) = delete;
  SharedLedger& operator=(const SharedLedger&) = delete;
  ~SharedLedger();

  int id() const { return id_; }
  Ledger& operator*() const { return *ledger_; }
  Ledger* operator->() const { return ledger_; }

 private:
  int id_;
  Ledger* ledger_;
};

struct ApplicationEnd : ProcessEnd {
  bool wasStopped = false;  // from outside, as by Ctrl-C
  std::uint64_t endedAt = 0;

  bool succeeded() const { return exitCode == 0; }
  int shellCode() const { return signal == 0 ? exitCode : 128 + signal; }
};

// Runs the application to its end, with the interception library, and closes the ledger. It has
// this process's streams and terminal, and gets each signal that this process gets, once.
// Throws InputError if it can't be started.
ApplicationEnd runApplication(const std::vector<std::string>& words, const SharedLedger& ledger);

// Ends this process with that exit code, or by that signal.
[[noreturn]] void endLike(const ProcessEnd& end);

}  // namespace clgauge
