#include "metric/replay_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "common/json.hpp"
#include "common/text.hpp"
#include "device/query.hpp"
#include "kernel_file/image_format.hpp"
#include "kernel_file/npy.hpp"
#include "system/driver_call.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

using Contents = std::vector<std::byte>;

struct DeclaredArgument {
  std::string name;
  std::optional<ElementType> type;  // or of what it points to; nothing for a typedef
};

// From a second build, since the option may change the code.
std::vector<DeclaredArgument> declaredArguments(const DeviceContext& shared,
                                                const SeenLaunch& launch) {
  const cl::Program program =
      shared.build(launch.source(), launch.options(shared.device()) + " -cl-kernel-arg-info");
  const DriverCall call("clGetKernelArgInfo");
  const cl::Kernel kernel(program, launch.kernelName().c_str());
  std::vector<DeclaredArgument> arguments;
  for (cl_uint place = 0; place < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++place) {
    std::string type = textOf(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(place));
    std::erase(type, '*');
    arguments.push_back(
        {textOf(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(place)), ElementType::named(trimmed(type))});
  }
  return arguments;
}

template <typename Entry>
const Entry& entryWithCode(const std::vector<Entry>& entries, std::uint32_t code) {
  const auto found = std::ranges::find(entries, code, &Entry::code);
  if (found == entries.end()) throw std::runtime_error("a kernel file has no such image format");
  return *found;
}

// A buffer or a two-dimensional image, and what the launch does to it.
class ReplayedMemory {
 public:
  ReplayedMemory(const DeviceContext& shared, cl_mem handle, const DeclaredArgument& declared)
      : queue_(shared.queue()), memory_(handle, true), name_(declared.name) {
    const DriverCall call("clGetMemObjectInfo");
    if (memory_.getInfo<CL_MEM_TYPE>() == CL_MEM_OBJECT_BUFFER) {
      bytes_ = memory_.getInfo<CL_MEM_SIZE>();
      scalar_ = declared.type ? declared.type->scalar : ElementType::named("uint")->scalar;
      if (bytes_ % scalar_->bytes != 0) scalar_ = ElementType::named("uchar")->scalar;
      keys_ = fmt::format(R"(type = "{}")", scalar_->name);
    } else {
      describeImage(cl::Image2D(handle, true));
    }
    before_ = read();
  }

  cl_mem handle() const { return memory_(); }
  const std::string& name() const { return name_; }
  bool isOutput() const { return isSteady_ && after_ != before_; }

  void noteResultAndRestore() {
    Contents result = read();
    isSteady_ = after_.empty() || after_ == result;
    after_ = std::move(result);
    if (after_ == before_) return;
    const DriverCall call("writing a launch's memory");
    if (region_[0] == 0) {
      queue_.enqueueWriteBuffer(cl::Buffer(handle(), true), CL_TRUE, 0, bytes_, before_.data());
    } else {
      queue_.enqueueWriteImage(cl::Image2D(handle(), true), CL_TRUE, {}, region_, 0, 0,
                               before_.data());
    }
  }

  // Gives its line of [buffers].
  std::string writeTo(const std::filesystem::path& folder) const {
    writeNpy(folder / (name_ + ".npy"), *scalar_, before_);
    std::string role = isSteady_ ? "" : ", scratch = true";
    if (isOutput()) {
      writeNpy(folder / (name_ + ".out.npy"), *scalar_, after_);
      role = fmt::format(R"(, output = true, partial = true, expect = "{}.out.npy")", name_);
    }
    return fmt::format("{0} = {{ {1}, file = \"{0}.npy\"{2} }}\n", name_, keys_, role);
  }

 private:
  void describeImage(const cl::Image2D& image) {
    const cl_image_format format = image.getImageInfo<CL_IMAGE_FORMAT>();
    const ChannelFormat& channels = entryWithCode(channelFormats(), format.image_channel_data_type);
    region_ = {image.getImageInfo<CL_IMAGE_WIDTH>(), image.getImageInfo<CL_IMAGE_HEIGHT>(), 1};
    bytes_ = region_[0] * region_[1] * image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
    scalar_ = channels.storage;
    keys_ = fmt::format(
        R"(type = "image2d_t", size = [{}, {}], channels = "{}", format = "{}")", region_[0],
        region_[1], entryWithCode(channelOrders(), format.image_channel_order).name, channels.name);
  }

  Contents read() const {
    const DriverCall call("reading a launch's memory");
    Contents contents(bytes_);
    if (region_[0] == 0) {
      queue_.enqueueReadBuffer(cl::Buffer(handle(), true), CL_TRUE, 0, bytes_, contents.data());
    } else {
      queue_.enqueueReadImage(cl::Image2D(handle(), true), CL_TRUE, {}, region_, 0, 0,
                              contents.data());
    }
    return contents;
  }

  cl::CommandQueue queue_;
  cl::Memory memory_;
  std::string name_;
  std::string keys_;  // that say what it is
  const ScalarType* scalar_ = nullptr;
  std::size_t bytes_ = 0;
  std::array<std::size_t, 3> region_ = {};  // of an image
  Contents before_;
  Contents after_;
  bool isSteady_ = true;  // every launch left the same
};

// As numbers where TOML can hold them.
std::string valueEntry(const Contents& value, const std::optional<ElementType>& type) {
  std::vector<std::string> lanes;
  for (std::size_t at = 0; type && type->bytes() == value.size() && at < type->lanes; ++at) {
    const long double lane = type->scalar->load(&value[at * type->scalar->bytes]);
    if (std::abs(lane) < 0x1p63L) lanes.push_back(type->scalar->show(lane));
  }
  if (lanes.empty() || lanes.size() != type->lanes) {
    std::string digits;
    for (const std::byte each : value) digits += fmt::format("{:02x}", std::to_integer<int>(each));
    return fmt::format(R"({{ hex = "{}" }})", digits);
  }
  const std::string list = fmt::to_string(fmt::join(lanes, ", "));
  return fmt::format(R"({{ type = "{}", value = {} }})", type->name(),
                     lanes.size() == 1 ? list : '[' + list + ']');
}

std::string launchKeys(const DeviceContext& shared, const SeenLaunch& launch,
                       const ReplayHeading& heading) {
  std::string text;
  for (const std::string& remark : heading.remarks) text += fmt::format("# {}\n", remark);
  text += fmt::format("name = \"{}\"\nkernel = \"{}\"\noptions = {}\n", heading.name,
                      launch.kernelName(), Json(launch.options(shared.device())).dump());
  for (const auto& [key, range] :
       {std::pair{"global", launch.global}, {"local", launch.local}, {"offset", launch.offset}}) {
    if (range.dimensions() == 0) continue;
    text += fmt::format("{} = [{}]\n", key, fmt::join(sizesIn(range), ", "));
  }
  if (!heading.unit.isRate()) return text;
  const std::string_view unit = heading.unit.name;
  const char* key = unit.ends_with("B/s") ? "bytes" : unit.ends_with("FLOP/s") ? "flops" : "items";
  return text + fmt::format("{} = {:.0f}\n", key, heading.work);
}

}  // namespace

void writeReplay(const DeviceContext& shared, const SeenLaunch& launch,
                 const ReplayHeading& heading, const std::filesystem::path& folder) {
  if (launch.arguments.empty() || launch.source().empty()) return;
  const std::vector<DeclaredArgument> declared = declaredArguments(shared, launch);
  std::vector<ReplayedMemory> memory;
  std::string arguments;
  for (std::size_t place = 0; place < launch.arguments.size(); ++place) {
    const SeenArgument& argument = launch.arguments[place];
    std::string entry = "{ null = true }";
    if (argument.memory != nullptr) {
      auto known = std::ranges::find(memory, argument.memory, &ReplayedMemory::handle);
      if (known == memory.end()) {
        known = memory.emplace(known, shared, argument.memory, declared.at(place));
      }
      entry = fmt::format(R"("{}")", known->name());
    } else if (argument.localBytes > 0) {
      entry = fmt::format("{{ local = {} }}", argument.localBytes);
    } else if (!argument.value.empty()) {
      entry = valueEntry(argument.value, declared.at(place).type);
    }
    arguments += fmt::format("  {},  # {}\n", entry, declared.at(place).name);
  }

  // Twice, since what atomics leave may depend on their order, and then proves nothing.
  for (int time = 0; time < 2; ++time) {
    const DriverCall call("clEnqueueNDRangeKernel");
    shared.queue().enqueueNDRangeKernel(launch.kernel, launch.offset, launch.global, launch.local);
    for (ReplayedMemory& each : memory) each.noteResultAndRestore();
  }
  if (std::ranges::none_of(memory, &ReplayedMemory::isOutput)) return;

  std::filesystem::create_directories(folder);
  std::string buffers;
  for (const ReplayedMemory& each : memory) buffers += each.writeTo(folder);
  replaceFile(
      folder / (heading.name + ".cl"),
      fmt::format("/* clgauge\n{}args = [\n{}]\n\n[buffers]\n{}*/\n{}",
                  launchKeys(shared, launch, heading), arguments, buffers, launch.source()));
  const auto now = std::filesystem::file_time_type::clock::now();
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    std::filesystem::last_write_time(file, now);
  }
}

}  // namespace clgauge
