#pragma once

#include <string>
#include <vector>

namespace clgauge {

enum class Scale {
  FromZero,     // linear
  Fitted,       // linear, close around the values
  Logarithmic,  // ticks at powers of ten
  Octaves,      // logarithmic, with ticks at powers of two
  Bytes,        // as octaves, in KiB and MiB
  Time,         // seconds since 1970
};

struct Tick {
  double value = 0;
  std::string label;
};

// Lays values out along one side of a plot, with few enough ticks for a phone.
class Axis {
 public:
  // A logarithmic scale turns linear if `least` is not positive.
  Axis(Scale scale, double least, double most);

  // From 0 at the low end to 1 at the high end; a value outside stays at the end.
  double place(double value) const;
  const std::vector<Tick>& ticks() const { return ticks_; }
  bool isLogarithmic() const { return logarithmic_; }

 private:
  void divideEvenly();
  void divideByTens();
  void divideByTwos(bool asBytes);
  void divideTime();

  bool logarithmic_ = false;
  double low_ = 0;
  double high_ = 1;
  std::vector<Tick> ticks_;
};

}  // namespace clgauge
