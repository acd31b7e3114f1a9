#include <fmt/format.h>

#include "matrix_problem.hpp"
#include "metric/label.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

constexpr const char* kKernelName = "multiply_matrices";

// NVIDIA's driver takes PTX text as a program binary.
Kernel loadPtx(const DeviceContext& shared, const std::string& ptx, std::uint32_t groupSize) {
  const DriverCall call("building a PTX program");
  const cl::Program::Binaries text = {{ptx.c_str(), ptx.c_str() + ptx.size() + 1}};
  const cl::Program program(shared.context(), {shared.device()}, text);
  const cl_int status = clBuildProgram(program(), 1, &shared.device()(), "", nullptr, nullptr);
  if (status != CL_SUCCESS) throw cl::Error(status, "clBuildProgram");
  return {cl::Kernel(program, kKernelName), groupSize};
}

Kernel compileMma(DeviceAccess& device, const MatrixForm& form) {
  // Older drivers lack the PTX of the newer types, and other compilers any inline PTX.
  const Feature instruction{form.name(), "", mmaProbe(form)};
  return device.kernel({.file = "mma.cl",
                        .name = kKernelName,
                        .groupSize = form.groupSize(),
                        .defines = mmaDefines(form),
                        .feature = &instruction});
}

struct BuiltForm {
  MatrixForm form;
  Kernel kernel;
  std::string remark;
};

BuiltForm buildFastest(DeviceAccess& device, const MatrixType& type) {
  const std::vector<MatrixForm> forms = matrixFormsFor(device.facts(), type);
  std::string remark;
  if (const MatrixForm& form = forms.front(); form.warpGroup) {
    try {
      return {form, loadPtx(device.shared(), wgmmaProgram(form), form.groupSize())};
    } catch (const cl::Error& refusal) {
      remark = fmt::format("the driver refused wgmma ({})", describe(refusal));
      if (forms.size() == 1) throw Unsupported(remark);
    }
  }
  return {forms.back(), compileMma(device, forms.back()), remark};
}

cl::Buffer upload(DeviceAccess& device, const std::vector<std::byte>& bytes) {
  cl::Buffer buffer = device.buffer(bytes.size());
  device.write(buffer, bytes);
  return buffer;
}

class MatrixProducts : public Fixture {
 public:
  MatrixProducts(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        built_(buildFastest(device, matrixTypeNamed(row.text("type")))),
        problem_(built_.form),
        a_(upload(device, problem_.bufferA())),
        b_(upload(device, problem_.bufferB())),
        groups_(device.fullGrid(sizeof(cl_uint)).groups),
        results_(device.buffer(std::uint64_t{groups_} * groupSize() * sizeof(cl_uint))) {}

  Shape shape() const override {
    return {.work = built_.form.flopsPerTrip(),
            .maxGroups = groups_,
            .maxTrips = problem_.mostTrips(),
            .variants = {built_.form.name()},
            .label = labelFrom({built_.remark, "uses " + built_.form.name()}),
            .groupSize = groupSize(),
            .settlesSlowly = true};
  }

  Events launch(const Launch& launch) override {
    return {
        device_.launch(built_.kernel, launch.groups, results_, a_, b_, launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    const auto wanted = problem_.results(launch.salt, launch.trips);
    const std::uint32_t items = groupSize();
    expectEach("the hash of the sums of work-item", device_.read(results_, launch.groups * items),
               [&](std::uint32_t item) { return wanted[item % items] + item; });
  }

 private:
  std::uint32_t groupSize() const { return built_.form.groupSize(); }

  BuiltForm built_;
  MatrixProblem problem_;
  cl::Buffer a_;
  cl::Buffer b_;
  std::uint32_t groups_;
  cl::Buffer results_;
};

std::vector<RowSpec> typeRows() {
  std::vector<RowSpec> rows;
  for (const MatrixType& type : matrixTypes()) {
    rows.push_back({{{"type", std::string(type.name)}}, RowUse::Headline, type.limitedBy});
  }
  return rows;
}

CLGAUGE_REGISTER_F(MatrixProducts, matrix_flops, Family::Arithmetic)
    ->Rows(typeRows())
    ->Unit(units::kGFlops)
    ->WorkPerIteration(1e9)
    ->PassMark(0.50)
    ->MultiplyAdds()
    ->Measures("Peak dense arithmetic of the matrix units, on NVIDIA from compute capability 7.5.")
    ->Method(
        "Each warp multiplies matrices of random integers, which draw as much power as exact sums "
        "allow. The sums are fp32, or fp64 for `double` and 32-bit integers for `char`. A "
        "multiply-add counts as two flops; for `char` those are integer operations. `fp8` is E4M3. "
        "Compute capability 9.0 uses `wgmma`, the others and `double` use `mma.sync`, and the "
        "label says which. The host checks every work-item's sums.");

}  // namespace
}  // namespace clgauge
