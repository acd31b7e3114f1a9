#include <string>

#include "card.hpp"

using namespace clgauge::test;

extern "C" {
FakeCard fakeCard;
}

namespace {

constexpr int kInvalidArgument = 2;
constexpr int kNotFound = 6;
constexpr int kInsufficientSize = 7;

// A failed call leaves rubbish behind, which the caller must not use.
template <typename Value>
int answer(const void* card, Value* place, unsigned value) {
  if (card != &fakeCard) return kInvalidArgument;
  *place = fakeCard.queryStatus == 0 ? value : 777;
  return fakeCard.queryStatus;
}

int handleIf(bool matches, void** card) {
  if (matches) *card = &fakeCard;
  return matches ? 0 : kNotFound;
}

unsigned clockOf(int domain, unsigned smClock) {
  return domain == 1 ? smClock : domain == 2 ? 2619 : 0;
}

}  // namespace

// As in an older driver, nvmlDeviceGetC2cModeInfoV and ...ClocksEventReasons are missing.
extern "C" {

int nvmlInit_v2() { return fakeCard.startStatus; }

int nvmlDeviceGetHandleByUUID(const char* uuid, void** card) {
  return handleIf(uuid == std::string("GPU-") + kFakeUuid, card);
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
ANSWER(PowerUsage, fakeCard.milliwatts)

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
  ++fakeCard.samplesTaken;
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
