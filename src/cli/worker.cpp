#include "worker/worker.hpp"

#include "cli/command.hpp"

namespace clgauge {
namespace {

const CommandRegistration kWorkerCommand({
    .name = "worker",
    .summary = "Load the drivers, and serve the process that started this one",
    .flags = {{"channel", "DESCRIPTOR", "Where requests come from."},
              {"calls", "DESCRIPTOR", "Where calls into the driver are shown."}},
    .run =
        [](const Arguments& arguments) {
          return serveSupervisor(arguments.wholeNumber("channel", 3, 1 << 30),
                                 arguments.wholeNumber("calls", 3, 1 << 30));
        },
    .hidden = true,
});

}  // namespace
}  // namespace clgauge
