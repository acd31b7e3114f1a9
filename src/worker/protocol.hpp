#pragma once

#include <nlohmann/json.hpp>

#include "device/discovery.hpp"
#include "measure/settings.hpp"
#include "metric/launch.hpp"
#include "results/result.hpp"

// What a supervisor and a worker say to each other: one JSON object a line.
//
// The supervisor sends {"request": NAME, ...}. The worker may send any number of
// {"notice": NAME, ...}, and then one {"answer": ...} or {"error": TEXT, "exit_code": N}.
namespace clgauge {

using Message = nlohmann::json;

// `ab` can drive another build's worker if this is the same. Unknown keys are ignored and missing
// ones keep their defaults, so only a change of meaning needs a new number.
constexpr int kProtocolVersion = 1;

inline std::string lineOf(const Message& message) {
  return message.dump(-1, ' ', false, Message::error_handler_t::replace);
}

// Codes travel by name, so that builds can add to them.
inline void to_json(Message& name, ReasonCode code) { name = nameOf(code); }
inline void to_json(Message& name, WarningCode code) { name = nameOf(code); }
inline void from_json(const Message& name, ReasonCode& code) {
  code = reasonCodeNamed(name.get<std::string>());
}
inline void from_json(const Message& name, WarningCode& code) {
  code = warningCodeNamed(name.get<std::string>());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(UserKernels, paths, record, saveOutputsIn,
                                                matchOutputsIn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Settings, repetitions, minSeconds, mostWallSeconds,
                                                launches, shortens, warmUpSeconds, soakSeconds,
                                                soakSecondsOfRow, statistic, timer, maxMemory,
                                                kernels, dumpFolder, dumpsCodeLater, interleave,
                                                perfCounters, verbosity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Launch, groups, trips, variant)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CodeRequest, launch, folder, forPeople)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Omission, name, status, reason, code)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Warning, code, text)

// Only what a supervisor needs to choose a device and to name it.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DeviceFacts, platformIndex, deviceIndex,
                                                platformName, platformVersion, name, vendor,
                                                version, driverVersion, uuid, pciAddress, type,
                                                usable, computeUnits, clockMhz, globalMemory,
                                                sharesHostMemory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Device, facts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Platform, name, devices)

}  // namespace clgauge
