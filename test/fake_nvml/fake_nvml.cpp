#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <span>
#include <string>

#include "card.hpp"

using namespace clgauge::test;

extern "C" {
FakeCard fakeCard;
}

namespace {

constexpr int kInvalidArgument = 2;
constexpr int kNotSupported = 3;
constexpr int kNotFound = 6;
constexpr int kInsufficientSize = 7;
constexpr int kWrongVersion = 25;
constexpr unsigned kNvlinks = 18;

// A failed call leaves rubbish behind, which the caller must not use.
template <typename Value>
int answer(const void* card, Value* place, unsigned long long value) {
  if (card != &fakeCard) return kInvalidArgument;
  *place = fakeCard.queryStatus == 0 ? value : 777;
  return fakeCard.queryStatus;
}

int handleIf(bool matches, void** card) {
  if (fakeCard.handleStatus != 0) return fakeCard.handleStatus;
  if (matches) *card = &fakeCard;
  return matches ? 0 : kNotFound;
}

unsigned clockOf(int domain, unsigned smClock) {
  return domain == 1 ? smClock : domain == 2 ? 2619 : 0;
}

void readEnvironment() {
  for (const auto& [name, field] :
       {std::pair("clockMhz", &fakeCard.clockMhz),
        std::pair("clockReasons", &fakeCard.clockReasons),
        std::pair("linkGeneration", &fakeCard.linkGeneration),
        std::pair("linkWidth", &fakeCard.linkWidth), std::pair("processes", &fakeCard.processes),
        std::pair("queryStatus", &fakeCard.queryStatus),
        std::pair("eccUncorrectedPerSample", &fakeCard.eccUncorrectedPerSample)}) {
    const char* value = std::getenv((std::string("FAKE_NVML_") + name).c_str());
    if (value == nullptr) continue;
    *field = std::stoul(value);
    fakeCard.anyUuid = 1;
  }
}

// As nvmlFieldValue_t.
struct FieldValue {
  unsigned field;
  unsigned scope;
  long long timestamp;
  long long latency;
  int type;
  int status;
  unsigned long long value;
};

std::optional<unsigned long long> valueOf(const FieldValue& asked) {
  switch (asked.field) {
    case 29:
    case 30:
      return (fakeCard.retiredPages + asked.field % 2) / 2;
    case 91:
      return kNvlinks;
    case 161:
      return asked.scope < kNvlinks ? fakeCard.replaysOfEachNvlink.load() : 9999;
    case 162:
    case 163:
      return 0;
    case 186:
      if (fakeCard.instantPowerStatus != 0) break;
      return fakeCard.milliwatts;
    case 230:
      return fakeCard.recoveryAction;
    case 269:
      if (fakeCard.hasViolationStatus != 0) break;
      return 1'000'000ULL * fakeCard.thermalSlowdownMs;
    default:
      break;
  }
  return std::nullopt;
}

}  // namespace

// As in an older driver, nvmlDeviceGetC2cModeInfoV and ...ClocksEventReasons are missing.
extern "C" {

int nvmlInit_v2() {
  readEnvironment();
  return fakeCard.startStatus;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, void** card) {
  return handleIf(fakeCard.anyUuid != 0 || uuid == std::string("GPU-") + kFakeUuid, card);
}
int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** card) {
  return handleIf(address == std::string(kFakePciAddress), card);
}

#define ANSWER(function, value) \
  int nvmlDeviceGet##function(void* card, unsigned* place) { return answer(card, place, value); }
ANSWER(NumGpuCores, 16'896)
ANSWER(MemoryBusWidth, 5120)
ANSWER(MaxPcieLinkGeneration, 5)
ANSWER(GpuMaxPcieLinkGeneration, 5)
ANSWER(MaxPcieLinkWidth, 16)
ANSWER(CurrPcieLinkGeneration, fakeCard.linkGeneration)
ANSWER(CurrPcieLinkWidth, fakeCard.linkWidth)
ANSWER(VirtualizationMode, 1)
ANSWER(PowerUsage, fakeCard.lastSecondsMilliwatts)
ANSWER(EnforcedPowerLimit, 700'000)
ANSWER(PcieReplayCounter, fakeCard.pcieReplays)
ANSWER(UnrepairableMemoryFlag_v1, fakeCard.unrepairableMemory)

int nvmlDeviceGetFieldValues(void* card, int count, FieldValue* fields) {
  for (FieldValue& field : std::span(fields, count)) {
    const auto value = valueOf(field);
    const bool isWide = field.field == 161 || field.field == 269;
    field.type = isWide ? 3 : 1;
    field.status = value ? 0 : kNotSupported;
    // The half of the union that a narrow value leaves is rubbish.
    const auto bits = value.value_or(777) | (isWide ? 0 : 777ULL << 32U);
    if (const int status = answer(card, &field.value, bits); status != 0) return status;
  }
  return 0;
}
int nvmlDeviceGetNvLinkState(void* card, unsigned link, unsigned* active) {
  if (link >= kNvlinks) return kInvalidArgument;
  return answer(card, active, link < fakeCard.nvlinksUp ? 1 : 0);
}
// The structure has 104 bytes: its version, eleven wide counts, and the flag.
int nvmlDeviceGetSramEccErrorStatus(void* card, unsigned* words) {
  if (words[0] != (104 | 1U << 24U)) return kWrongVersion;
  return answer(card, &words[24], fakeCard.sramPastThreshold);
}
int nvmlDeviceGetTotalEnergyConsumption(void* card, unsigned long long* millijoules) {
  static const auto start = std::chrono::steady_clock::now();
  const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - start;
  return answer(card, millijoules, passed.count() * fakeCard.milliwatts);
}
int nvmlDeviceGetTotalEccErrors(void* card, int uncorrected, int overLife,
                                unsigned long long* count) {
  if (fakeCard.eccStatus != 0) return fakeCard.eccStatus;
  if (overLife != 0) return answer(card, count, 9999);
  return answer(card, count, uncorrected != 0 ? fakeCard.eccUncorrected : fakeCard.eccCorrected);
}
int nvmlDeviceGetRemappedRows(void* card, unsigned* afterCorrected, unsigned* afterUncorrected,
                              unsigned* pending, unsigned* failed) {
  *afterCorrected = *failed = 0;
  *pending = fakeCard.remapPending;
  return answer(card, afterUncorrected, fakeCard.remappedRows);
}
int nvmlDeviceGetViolationStatus(void* card, int policy, unsigned long long* referenceThenTime) {
  if (fakeCard.hasViolationStatus == 0) return kNotSupported;
  referenceThenTime[0] = 1;
  return answer(card, &referenceThenTime[1],
                1'000'000ULL * (policy == 1 ? fakeCard.thermalSlowdownMs.load() : 9999));
}

int nvmlDeviceGetMaxClockInfo(void* card, int domain, unsigned* mhz) {
  return answer(card, mhz, clockOf(domain, 1980));
}
int nvmlDeviceGetClockInfo(void* card, int domain, unsigned* mhz) {
  return answer(card, mhz, clockOf(domain, fakeCard.clockMhz));
}
int nvmlDeviceGetTemperature(void* card, int sensor, unsigned* celsius) {
  return sensor == 0 ? answer(card, celsius, fakeCard.celsius) : kInvalidArgument;
}
int nvmlDeviceGetCurrentClocksThrottleReasons(void* card, unsigned long long* reasons) {
  const int status = answer(card, reasons, fakeCard.clockReasons);
  fakeCard.eccUncorrected += fakeCard.eccUncorrectedPerSample;
  ++fakeCard.samplesTaken;
  return status;
}
int nvmlDeviceGetSerial(void* card, char* serial, unsigned room) {
  unsigned unused = 0;
  const int status = answer(card, &unused, 0U);
  if (status == 0) std::snprintf(serial, room, "%s", clgauge::test::kFakeSerialNumber);
  return status;
}
int nvmlDeviceGetMigMode(void* card, unsigned* current, unsigned* pending) {
  *pending = 0;
  return answer(card, current, fakeCard.migMode);
}
int nvmlDeviceGetUtilizationRates(void* card, unsigned* gpuThenMemory) {
  const bool busy = fakeCard.busyAnswersLeft > 0;
  if (busy) --fakeCard.busyAnswersLeft;
  gpuThenMemory[1] = 0;
  return answer(card, gpuThenMemory, busy ? fakeCard.busyPercent.load() : 0);
}
int nvmlDeviceGetComputeRunningProcesses_v3(void* card, unsigned* count, void* /*list*/) {
  const unsigned room = *count;
  const int status = answer(card, count, fakeCard.processes);
  return status == 0 && *count > room ? kInsufficientSize : status;
}
}
