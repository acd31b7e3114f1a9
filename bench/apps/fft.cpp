#include <complex>
#include <numbers>

#include "application.hpp"
#include "numbers.hpp"
#include "tuning.hpp"

namespace clgauge::apps {
namespace {

constexpr Sizes kTransforms{8, 2048, 65536};
constexpr std::size_t kPoints = 512;
constexpr std::uint32_t kButterflies = kPoints / 8;
constexpr std::size_t kFloats = 2 * kPoints;
constexpr std::uint64_t kArrayBytes = (kPoints + kPoints / 8) * sizeof(cl_float2);
constexpr double kFlopsOfTransform = 5 * kPoints * 9;  // 5 N log2 N, by convention

// Each signal is one of a few random ones times a gain of its own, and so is its spectrum.
constexpr std::size_t kBaseSignals = 3;
constexpr Noise kSignals(5), kGains(6);

float baseSignal(std::uint64_t signal, std::size_t index) {
  return kSignals.real(signal % kBaseSignals * kFloats + index);
}

// By the definition of the transform, which shares no step with the kernel's algorithm.
std::vector<double> baseSpectrum(std::size_t signal) {
  std::vector<std::complex<double>> roots, points;
  for (std::size_t i = 0; i < kPoints; ++i) {
    roots.push_back(std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(i) / kPoints));
    points.emplace_back(baseSignal(signal, 2 * i), baseSignal(signal, 2 * i + 1));
  }
  std::vector<double> spectrum;
  for (std::size_t frequency = 0; frequency < kPoints; ++frequency) {
    std::complex<double> sum;
    for (std::size_t i = 0; i < kPoints; ++i) sum += points[i] * roots[i * frequency % kPoints];
    spectrum.insert(spectrum.end(), {sum.real(), sum.imag()});
  }
  return spectrum;
}

// Each of the 512 terms of a frequency is below sqrt(2) in size. On its way it meets two twiddle
// factors, each up to the seventh power of a root that may be 4 ulp off, and 9 additions: at most
// 200 roundings in all. The terms' errors have either sign, so they grow with sqrt(512).
const Tolerance kTolerance{.absolute = 200 * kRounding * std::sqrt(2.0 * kPoints)};

class Fft : public Application {
 public:
  Fft(DeviceAccess& device, const RowName& row)
      : Application(device),
        transforms_(row.number("transforms")),
        signals_(device.buffer(transforms_ * kFloats * sizeof(float))),
        spectra_(output(transforms_ * kFloats)) {
    const DeviceFacts& facts = device.facts();
    // On an H200, four transforms a group are 1% faster than two for data beyond the cache.
    const std::uint32_t mostBatch = facts.isCpu() ? 1 : transforms_ > kTransforms.small ? 4 : 2;
    std::uint32_t groupSize = groupSizeUpTo(facts, mostBatch * kButterflies);
    while (groupSize > kButterflies &&
           !fitsLocalMemory(facts, groupSize / kButterflies * kArrayBytes)) {
      groupSize /= 2;
    }
    batch_ = std::max(1U, groupSize / kButterflies);
    setProgram({.files = {"app_fft.cl"},
                .kernels = {"transform512"},
                .groupSize = groupSize,
                .defines = {{"BATCH", batch_}},
                .localBytes = batch_ * kArrayBytes});
    cutIntoPieces(transforms_ / kTransforms.small);
    upload(signals_, transforms_ * kFloats, [](std::uint64_t i) {
      return kGains.gain(i / kFloats) * baseSignal(i / kFloats, i % kFloats);
    });
    for (std::size_t i = 0; i < kBaseSignals; ++i) baseSpectra_.push_back(baseSpectrum(i));
  }

  Shape shape() const override {
    return shapeOf(kFlopsOfTransform * static_cast<double>(transforms_));
  }

  Events solve(Kernels& kernels, const Launch& launch) override {
    const Part part = partOf(transforms_, launch);
    return {device_.launch(kernels.at("transform512"), part.count / batch_, signals_, spectra_,
                           part.first)};
  }

  void check(const Launch& launch) override {
    forEachRow<float>(spectra_, partOf(transforms_, launch), kFloats,
                      [&](auto signal, auto spectrum) {
                        const double gain = kGains.gain(signal);
                        const std::vector<double>& base = baseSpectra_[signal % kBaseSignals];
                        expectEachNear(fmt::format("spectrum {}, float", signal), spectrum,
                                       kTolerance, [&](std::size_t i) { return gain * base[i]; });
                      });
  }

 private:
  std::uint64_t transforms_;
  std::uint32_t batch_ = 1;  // transforms of a work-group
  cl::Buffer signals_, spectra_;
  std::vector<std::vector<double>> baseSpectra_;
};

CLGAUGE_REGISTER_F(Fft, app_fft, Family::Applications)
    ->Apply(rowsOf("transforms", kTransforms))
    ->Unit(units::kGFlops)
    ->WorkPerIteration(kFlopsOfTransform)
    ->Measures("Fourier transforms of 512 complex fp32 points, each counted as 5 N log2 N flops.")
    ->Method(
        "A work-group makes up to four transforms in three passes of radix 8, with private arrays, "
        "local memory between the passes, and twiddle factors from `sinpi` and `cospi`. The host "
        "checks every point against the transform's definition.");

}  // namespace
}  // namespace clgauge::apps
