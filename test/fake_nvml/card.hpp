#pragma once

#include <atomic>

namespace clgauge::test {

constexpr const char* kFakeUuid = "01234567-89ab-cdef-0123-456789abcdef";
constexpr const char* kFakePciAddress = "0000:3b:00.0";
constexpr const char* kFakeSerialNumber = "1650223014512";

// The one card of the fake library, which exports it as `fakeCard`: an H100 under load. A test in
// another process sets some fields by the environment, as in FAKE_NVML_linkWidth=8; the library
// then takes any UUID for this card's.
struct FakeCard {
  using Value = std::atomic<unsigned>;
  Value startStatus = 0;
  Value queryStatus = 0;
  Value clockMhz = 1980;
  Value milliwatts = 350'000;
  Value lastSecondsMilliwatts = 120'000;
  Value instantPowerStatus = 0;
  Value celsius = 61;
  Value clockReasons = 0;
  Value linkGeneration = 5;
  Value linkWidth = 16;
  Value processes = 0;
  Value busyPercent = 0;
  Value busyAnswersLeft = ~0U;  // after these, the card is at rest
  Value migMode = 0;
  Value samplesTaken = 0;
  Value eccStatus = 0;
  Value eccCorrected = 0;
  Value eccUncorrected = 0;
  Value eccUncorrectedPerSample = 0;
  Value remappedRows = 0;
  Value remapPending = 0;
  Value pcieReplays = 0;
  Value thermalSlowdownMs = 0;
  Value handleStatus = 0;
  Value hasViolationStatus = 1;  // otherwise it has the field that replaces that function
  Value recoveryAction = 0;
  Value unrepairableMemory = 0;
  Value sramPastThreshold = 0;
  Value retiredPages = 0;
  Value nvlinksUp = 18;
  Value replaysOfEachNvlink = 0;
  Value anyUuid = 0;
};

}  // namespace clgauge::test
