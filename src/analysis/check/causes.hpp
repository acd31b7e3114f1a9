#pragma once

#include <cstdint>
#include <string>

#include "results/result.hpp"

// What a row's sensors say of why it ran slowly.
namespace clgauge {

constexpr const char* kCoolingStep = "check the fans, the airflow and the heat sink";
constexpr const char* kSupplyStep = "check the power supplies and the card's power cables";

// Of bits of clock_reason.
bool isHeat(std::uint64_t reasons);
bool isBrake(std::uint64_t reasons);

// " (down to 1200 MHz, at up to 91 °C)", as far as those are known.
std::string readingsOf(const Row& row);

}  // namespace clgauge
