#include "application.hpp"
#include "bench/support/pocl_cache.hpp"

namespace clgauge::apps {
namespace {

// The fixture of the application's first row, which is its smallest.
std::unique_ptr<Fixture> smallestProblemOf(DeviceAccess& device, const std::string& application) {
  for (const Metric& metric : catalogue()) {
    if (metric.name != "app_" + application) continue;
    return metric.make(device, {metric.name, metric.rows.front().parameters});
  }
  throw std::logic_error("there is no application " + application);
}

class ColdBuild : public Fixture {
 public:
  ColdBuild(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        problem_(smallestProblemOf(device, row.text("kernel"))),
        application_(dynamic_cast<Application&>(*problem_)),
        program_(application_.program()) {}

  ~ColdBuild() override { removeFromPoclCache(renamed(program_.kernels.front())); }

  Shape shape() const override { return {.span = Span::Host, .firstLaunchIsTypical = true}; }

  // New names make a program that no cache has seen, at any stage of its compilation.
  void prepare(const Launch& launch) override {
    const DriverCall call("clReleaseKernel");
    kernels_.clear();
    removeFromPoclCache(renamed(program_.kernels.front()));
    nonce_ = launch.salt;
    source_.clear();
    for (const std::string& name : program_.kernels) {
      source_ += fmt::format("#define {} {}\n", name, renamed(name));
    }
    source_ += program_.source();
    application_.poisonOutputs(whole(launch));
  }

  Events launch(const Launch& launch) override {
    const cl::Program built = device_.shared().build(source_, kCompilerOptions);
    for (const std::string& name : program_.kernels) kernels_[name] = kernelOf(built, name);
    return application_.solve(kernels_, whole(launch));
  }

  void check(const Launch& launch) override { application_.check(whole(launch)); }

 private:
  std::string renamed(const std::string& name) const {
    return fmt::format("{}_{:08x}", name, nonce_);
  }

  Kernel kernelOf(const cl::Program& built, const std::string& name) const {
    const DriverCall call("clCreateKernel");
    const cl::Kernel handle(built, renamed(name).c_str());
    const std::size_t limit = kernelGroupLimit(
        device_.facts(),
        handle.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_.shared().device()));
    if (limit < program_.groupSize) throw GroupTooLarge(limit);
    return {handle, program_.groupSize};
  }

  Launch whole(Launch launch) const {
    launch.groups = static_cast<std::uint32_t>(application_.shape().maxGroups);
    return launch;
  }

  std::unique_ptr<Fixture> problem_;
  Application& application_;
  const Program& program_;
  std::uint32_t nonce_ = 0;
  std::string source_;
  Kernels kernels_;
};

CLGAUGE_REGISTER_F(ColdBuild, app_build, Family::Applications)
    ->Args("kernel",
           {"reduce", "scan", "sort", "gemm", "fft", "spmv", "stencil", "nbody", "histogram"})
    ->NeedsOwnProcess()
    ->FixedSize()
    ->Unit(units::kMilliseconds)
    ->Measures("The time from an application's source text to its first result.")
    ->Method(
        "The host's clock times creating and building the program, creating its kernels, solving "
        "the application's smallest problem, and waiting. The kernels have new names every time, "
        "so no cache has seen them. The entries that this leaves in PoCL's cache are removed.");

}  // namespace
}  // namespace clgauge::apps
