#include "application.hpp"

#include "device/kernel_files.hpp"
#include "system/wall_clock.hpp"
#include "tuning.hpp"

namespace clgauge::apps {

std::string Program::source() const {
  std::string text = fmt::format("#define GROUP {}\n", groupSize);
  for (const Parameter& define : defines) {
    text += fmt::format("#define {} {}\n", define.name, define.value);
  }
  for (const char* file : {"macros.cl", "app_common.cl"}) text += kernelFiles().at(file);
  text += prelude;
  for (const std::string& file : files) text += kernelFiles().at(file);
  return text;
}

void Application::setProgram(Program tuned) {
  if (!fitsLocalMemory(device_.facts(), tuned.localBytes)) {
    throw Unsupported(fmt::format("needs {} of local memory, and the device has {}",
                                  formatByteSize(tuned.localBytes),
                                  formatByteSize(device_.facts().localMemory)));
  }
  program_ = std::move(tuned);
}

Part Application::partOf(std::uint64_t units, const Launch& launch) const {
  const auto inPiece = static_cast<cl_uint>(units / pieces_);
  return {launch.firstGroup * inPiece, launch.groups * inPiece};
}

std::string Application::countedFrom(std::string_view what, std::uint64_t first) {
  return first == 0 ? std::string(what) : fmt::format("{} {} +", what, first);
}

Shape Application::shapeOf(double wholeWork) const {
  return {.work = wholeWork / static_cast<double>(pieces_),
          .maxGroups = pieces_,
          .span = Span::FirstToLast,
          .variants = {fmt::format("groups of {}", program_.groupSize)},
          .label = formatByteSize(device_.memoryHeld()) + " of data",
          .pieces = pieces_ > 1
                        ? Pieces{"piece", fmt::format("out of {}", fmt::group_digits(pieces_))}
                        : Pieces{},
          .groupSize = program_.groupSize};
}

cl::Buffer Application::output(std::uint64_t count) {
  outputs_.push_back({device_.buffer(count * sizeof(cl_uint)), count});
  return outputs_.back().buffer;
}

void Application::writeWords(const cl::Buffer& to, std::uint64_t first, std::size_t count,
                             const void* from) {
  const DriverCall call("clEnqueueWriteBuffer");
  queue().enqueueWriteBuffer(to, CL_TRUE, first * sizeof(cl_uint), count * sizeof(cl_uint), from);
}

void Application::readWords(const cl::Buffer& from, std::uint64_t first, std::size_t count,
                            void* to) {
  const DriverCall call("clEnqueueReadBuffer");
  queue().enqueueReadBuffer(from, CL_TRUE, first * sizeof(cl_uint), count * sizeof(cl_uint), to);
}

void Application::poisonOutputs(const Launch& launch) {
  const cl_uint poison = poisonOf(launch);
  for (const auto& [buffer, count] : outputs_) {
    const DriverCall call("clEnqueueFillBuffer");
    queue().enqueueFillBuffer(buffer, poison, 0, count * sizeof poison);
    // A driver that has stopped running commands would otherwise leave the last right answer.
    expectEach("last word of a filled buffer, word", download<cl_uint>(buffer, count - 1, 1),
               [&](std::size_t) { return poison; });
  }
}

// A GPU idles while the host checks, and then takes microseconds longer over its next kernels. On
// an H100, that cost a small problem a fifth of its rate.
void Application::wakeDevice(const Launch& launch) {
  constexpr double kWakingSeconds = 200e-6;
  const WallClock clock;
  do {
    poisonOutputs(launch);
    DeviceContext::wait(solve(kernels_, launch));
  } while (clock.seconds() < kWakingSeconds);
}

// Not in the constructor, because app_build must not build the program that other rows use.
void Application::prepare(const Launch& launch) {
  for (const std::string& name : program_.kernels) {
    if (kernels_.contains(name)) continue;
    kernels_[name] = device_.kernel(
        {.source = program_.source(), .name = name, .groupSize = program_.groupSize});
  }
  // Not for a part of the problem, which a cache could then hold.
  if (launch.groups == pieces_ && !device_.facts().isCpu()) wakeDevice(launch);
  poisonOutputs(launch);
}

std::function<void(Registration::Self)> rowsOf(const std::string& parameter, const Sizes& sizes) {
  return [=](Registration::Self metric) {
    metric->Args(parameter, {sizes.tiny, sizes.small, sizes.full})
        ->Headline(parameter, {sizes.full})
        ->FixedSize();
  };
}

}  // namespace clgauge::apps
