#pragma once

#include <string>

#include "results/result.hpp"

// What a row's sensors say of why it ran slowly.
namespace clgauge {

constexpr const char* kCoolingStep = "check the fans, the airflow and the heat sink";
constexpr const char* kSupplyStep = "check the power supplies and the card's power cables";

bool wasHeldByHeat(const Row& row);
bool wasBraked(const Row& row);

// " (down to 1200 MHz, at up to 91 °C)", as far as those are known.
std::string readingsOf(const Row& row);

}  // namespace clgauge
