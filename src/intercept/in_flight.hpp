#pragma once

#include <memory>

#include "intercept/snapshot.hpp"

// Launches and snapshots that have not finished. They are looked at whenever the application has
// waited for the device, since it may then end without another word.
namespace clgauge::intercept {

// Takes over one reference to the event.
void watch(cl_command_queue queue, cl_event event, const Launch& launch);
void watch(std::unique_ptr<Snapshot> snapshot);

// Enters what has finished in the ledger.
void collectFinished();

}  // namespace clgauge::intercept
