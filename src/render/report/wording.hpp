#pragma once

#include <string>
#include <vector>

#include "analysis/figures/measures.hpp"
#include "common/text.hpp"
#include "render/html/ink.hpp"

// The phrases that the report's chapters share.
namespace clgauge {

// Whether clgauge made it, and so checked every figure.
bool isVerified(const Run& run);

// "Intel Xeon 8481C", without the trademarks, the clock and PoCL's prefix.
std::string deviceNameOf(const Run& run);

// "PoCL 3.1" or "driver 580.65"; empty if the run names none.
std::string driverNameOf(const Run& run);

// "node7 0:3": the host and the selector, or else the file.
std::string whereaboutsOf(const Run& run);

// What finds the card in its machine, as far as the run has it: "PCI 0000:3b:00.0", its serial
// number and its UUID.
std::vector<std::string> marksOfCard(const Run& run);

// The day of the runs, or their first and last; empty if none is dated.
std::string periodOf(const Runs& runs);

std::string percent(double fraction);               // "64%", "3.1%", "99.6%"
std::string percentChange(double from, double to);  // "−12%"
std::string multiple(double factor);                // "1.25×", "153×"
std::string quantity(double value, const Unit& unit);
std::string directionOf(const Unit& unit);  // "higher is better"
std::string nameOfPeak(const Peak& peak);   // "peak", "estimated peak"

std::string rangeOf(const GroupFigure& figure, double scale = 1);  // "3,190–3,215"

// A headline's key or a row's name, set as code.
Html keyOf(const std::string& key);

Html tag(const std::string& text, Tone tone = Tone::Plain);

// Tags for a figure that may not be the device's true figure, each after a blank.
Html doubtsAbout(const GroupFigure& figure);

}  // namespace clgauge
