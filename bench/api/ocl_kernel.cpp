#include <fmt/format.h>

#include <random>

#include "bench/support/pocl_cache.hpp"
#include "device/kernel_files.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

class Build : public Fixture {
 public:
  Build(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        stages_(row.text("source") == "long" ? 1000 : 8),
        cold_(row.text("cache") == "cold"),
        name_(fmt::format("clgauge_probe_{:08x}", nonce_)),
        word_(device.buffer(sizeof(cl_uint))) {}

  ~Build() override { removeFromPoclCache(name_); }

  Shape shape() const override {
    return {.span = Span::Host,
            .label = fmt::format("a kernel of {} statements", stages_),
            .firstLaunchIsTypical = cold_};
  }

  void prepare(const Launch& launch) override {
    if (cold_) nonce_ = launch.salt;
    std::string stages;
    for (std::uint32_t stage = 0; stage < stages_; ++stage)
      stages += fmt::format(" STAGE({}u)", stage);
    source_ = fmt::format("#define NAME {}\n#define NONCE {}u\n#define STAGES{}\n{}", name_, nonce_,
                          stages, kernelFiles().at("build_probe.cl"));
    const DriverCall call("clReleaseKernel");
    kernel_ = {};
  }

  Events launch(const Launch& launch) override {
    const DriverCall call("clCreateKernel");
    kernel_.handle = cl::Kernel(device_.shared().build(source_, kCompilerOptions), name_.c_str());
    return {enqueue(1, word_, launch.salt)};
  }

  void check(const Launch& launch) override {
    std::uint32_t x = launch.salt;
    for (std::uint32_t n = 0; n < stages_; ++n)
      x = (x ^ (x >> (1 + n % 15))) * (2 * n + 3) + nonce_;
    expectEach("word", device_.read(word_, 1), [&](std::size_t) { return x; });
  }

 private:
  std::uint32_t stages_;
  bool cold_;
  std::uint32_t nonce_ = std::random_device()();
  std::string name_;
  cl::Buffer word_;
  std::string source_;
};

CLGAUGE_REGISTER_F(Build, ocl_kernel, Family::Api)
    ->Rows({{{{"source", "short"}, {"cache", "cold"}}, RowUse::Headline},
            {{{"source", "short"}, {"cache", "cached"}}, RowUse::Default},
            {{{"source", "long"}, {"cache", "cold"}}},
            {{{"source", "long"}, {"cache", "cached"}}}})
    ->NeedsOwnProcess()
    ->Level0("Kernel build")
    ->Unit(units::kMilliseconds)
    ->PassMark(0.50)
    ->Measures("The time from source text to a kernel that has run once.")
    ->Method(
        "The host's clock times creating and building the program, launching its kernel and "
        "waiting, since some drivers finish compiling at the first launch. A cold build's source "
        "has a new constant every time; a cached build repeats one source. The entries that this "
        "leaves in PoCL's cache are removed.")
    ->VersusShoc(
        "SHOC builds the same source again and again, so it mostly times the driver's "
        "cache, and it stops before the first launch.");

}  // namespace
}  // namespace clgauge
