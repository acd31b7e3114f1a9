#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "bench/support/pattern.hpp"
#include "metric/registration.hpp"
#include "results/accuracy.hpp"
#include "tile_operations.hpp"
#include "typed_kernel.hpp"

// Turns the operations on local memory into metrics, and runs them.
namespace clgauge::ops {
namespace {

constexpr std::size_t kTileWords = kTileBytes / sizeof(cl_uint);

std::uint32_t lanesFor(const DeviceFacts& facts, const Element& type, TileWidth width) {
  // A tile has too few wide vectors for the items of a group to share.
  const bool alone = itemsToFillUnit(facts) == 1;
  switch (width) {
    case TileWidth::Scalar:
      return 1;
    case TileWidth::Four:
      return 4;
    case TileWidth::HalfBlock:
      return 16 / type.bytes();
    case TileWidth::Access:
      return (alone ? 32 : 16) / type.bytes();
    case TileWidth::Register:
      break;
  }
  return (alone ? 32 : 4) / type.bytes();
}

std::vector<cl_uint> wordsOf(const Element& type, const Tile& tile) {
  std::vector<cl_uint> words(kTileWords);
  std::memcpy(words.data(), type.pack(tile).data(), kTileBytes);
  return words;
}

class Tiles : public Fixture {
 public:
  Tiles(DeviceAccess& device, const TileOperation& operation, const Element& type)
      : Fixture(device),
        typing_{type, !type.isReal(), lanesFor(device.facts(), type, operation.width)},
        grid_(fullGrid(device.facts())),
        input_(device.buffer(kTileBytes)),
        output_(device.buffer(kTileBytes)),
        sums_(device.buffer(grid_.groups * sizeof(cl_uint))) {
    if (device.facts().localMemory < 2 * kTileBytes + kKiB) {
      throw Unsupported("needs 17 KiB of local memory");
    }
    // A tile has only 64 columns of words to sort.
    kernel_ = typedKernel(device,
                          {.file = "op_tiles.cl",
                           .name = "tiles",
                           .groupSize = std::min(grid_.groupSize, 64U),
                           .defines = {{"TILE_BYTES", kTileBytes}, {"OP_" + operation.name, 1}}},
                          typing_);
    const Tile from = operation.input(type);
    Tile to(from.size());
    operation.reference(type, from, to);
    expected_ = wordsOf(type, to);
    device.write(input_, wordsOf(type, from));
  }

  Shape shape() const override {
    return {.work = static_cast<double>(kTileBytes) / typing_.type.bytes(),
            .maxGroups = grid_.groups,
            .maxTrips = kMostTrips,
            .label = fmt::format("{} in local memory", typing_.vectorName()),
            .groupSize = kernel_.groupSize,
            .brief = !device_.facts().isCpu(),
            // The whole tile is compared bit for bit.
            .counters =
                (typing_.type.isReal() ? Accuracy{0, 0}.counters() : decltype(Shape::counters)())};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(launch.groups, sums_, output_, input_, cl_uint{0}, launch.salt, launch.trips)};
  }

  // The first group shows its tile, and the sums show that all the others have the same.
  void check(const Launch& launch) override {
    expectEach("word", device_.read(output_, kTileWords),
               [&](std::size_t i) { return expected_[i]; });
    std::uint32_t sum = kernel_.groupSize * launch.trips;
    for (std::uint32_t i = 0; i < kTileWords; ++i) sum += weighed(expected_[i], i);
    expectEveryGroup(device_, sums_, launch, sum);
  }

 private:
  Typing typing_;
  Grid grid_;
  cl::Buffer input_;
  cl::Buffer output_;
  cl::Buffer sums_;
  std::vector<cl_uint> expected_;
};

struct TileRegistration {
  TileRegistration() {
    for (const TileOperation& operation : tileOperations()) {
      Metric metric = throughputMetric(operation.name, operation.summary, __FILE__);
      metric.method = "From one 8 KiB tile of local memory to another.";
      for (const Element& type : operation.types) {
        metric.rows.push_back({{{"type", std::string(type.name)}}});
      }
      // The one with barriers, and the one whose work-items write in scattered places.
      if (operation.name == "reduce_group" || operation.name == "transpose") {
        metric.sampleRows = {metric.rows.size() - 1};
      }
      metric.make = [&operation](DeviceAccess& device, const RowName& row) {
        const auto type =
            std::find_if(operation.types.begin(), operation.types.end(),
                         [&](const Element& each) { return each.name == row.text("type"); });
        return std::make_unique<Tiles>(device, operation, *type);
      };
      addToCatalogue(std::move(metric));
    }
  }
};

const TileRegistration tiles;

}  // namespace
}  // namespace clgauge::ops
