#include <fmt/format.h>

#include "harness/metric.hpp"
#include "harness/rig.hpp"
#include "support/matrix_problem.hpp"

namespace clgauge {
namespace {

constexpr const char* kKernelName = "multiply_matrices";

// NVIDIA's driver takes PTX text as a program binary.
Kernel loadPtx(const Target& target, const std::string& ptx, std::uint32_t groupSize) {
  const DriverCall call("building a PTX program");
  const cl::Program::Binaries text = {{ptx.c_str(), ptx.c_str() + ptx.size() + 1}};
  const cl::Program program(target.context(), {target.device()}, text);
  const cl_int status = clBuildProgram(program(), 1, &target.device()(), "", nullptr, nullptr);
  if (status != CL_SUCCESS) throw cl::Error(status, "clBuildProgram");
  return {cl::Kernel(program, kKernelName), groupSize};
}

Kernel compileMma(Rig& rig, const MatrixForm& form) {
  // Older drivers lack the PTX of the newer types, and other compilers any inline PTX.
  const Feature instruction{form.name(), "", mmaProbe(form)};
  return rig.kernel({.file = "mma.cl",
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

BuiltForm buildFastest(Rig& rig, const MatrixType& type) {
  const std::vector<MatrixForm> forms = matrixFormsFor(rig.facts(), type);
  std::string remark;
  if (const MatrixForm& form = forms.front(); form.warpGroup) {
    try {
      return {form, loadPtx(rig.target(), wgmmaProgram(form), form.groupSize())};
    } catch (const cl::Error& refusal) {
      remark = fmt::format("the driver refused wgmma ({})", describe(refusal));
      if (forms.size() == 1) throw Unsupported(remark);
    }
  }
  return {forms.back(), compileMma(rig, forms.back()), remark};
}

cl::Buffer upload(Rig& rig, const std::vector<std::byte>& bytes) {
  cl::Buffer buffer = rig.buffer(bytes.size());
  rig.write(buffer, bytes);
  return buffer;
}

class MatrixProducts : public Workload {
 public:
  MatrixProducts(Rig& rig, const RowName& row)
      : rig_(rig),
        built_(buildFastest(rig, matrixTypeNamed(row.text("type")))),
        problem_(built_.form),
        a_(upload(rig, problem_.bufferA())),
        b_(upload(rig, problem_.bufferB())),
        groups_(rig.fullGrid(sizeof(cl_uint)).groups),
        results_(rig.buffer(std::uint64_t{groups_} * groupSize() * sizeof(cl_uint))) {}

  Shape shape() const override {
    return {.work = built_.form.flopsPerTrip(),
            .maxGroups = groups_,
            .maxTrips = problem_.mostTrips(),
            .variants = {built_.form.name()},
            .label = fmt::format("{}{}groups of {}", built_.remark,
                                 built_.remark.empty() ? "" : ", ", groupSize())};
  }

  Events launch(const Launch& launch) override {
    return {rig_.launch(built_.kernel, launch.groups, results_, a_, b_, launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    const auto wanted = problem_.results(launch.salt, launch.trips);
    const std::uint32_t items = groupSize();
    expectEach("the hash of the sums of work-item", rig_.read(results_, launch.groups * items),
               [&](std::uint32_t item) { return wanted[item % items]; });
  }

 private:
  std::uint32_t groupSize() const { return built_.form.groupSize(); }

  Rig& rig_;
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

const MetricRegistration registration({
    .name = "matrix_flops",
    .order = 130,
    .unit = units::kGFlops,
    .workPerIteration = 1e9,
    .measures = "Peak dense arithmetic of the matrix units, on NVIDIA from compute capability 7.5.",
    .method = "Matrix products of random integers, summed in fp32, or in fp64 for `double` and 32 "
              "bits for `char`. A multiply-add counts as two flops; for `char` those are integer "
              "operations. `fp8` is E4M3. Compute capability 9.0 uses `wgmma`, the others and "
              "`double` use `mma.sync`, and the label says which. Every sum counts the products "
              "exactly, and the host checks every work-item.",
    .rows = typeRows(),
    .make = factoryOf<MatrixProducts>(),
});

}  // namespace
}  // namespace clgauge
