#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "kernel_file/element_type.hpp"

// The names that a kernel file has for images and samplers. Each `code` is OpenCL's constant.
namespace clgauge {

struct ImageKind {
  std::string_view name;  // "image2d_t"
  std::uint32_t code;
  std::size_t dimensions;  // of its `size`, layers included
  bool isDepth = false;
};

struct ChannelOrder {
  std::string_view name;  // "RGBA"
  std::uint32_t code;
  std::size_t channels;
};

struct ChannelFormat {
  std::string_view name;  // "unorm_int8"
  std::uint32_t code;
  const ScalarType* storage;
  std::vector<ScalarType> packed;  // the channels that share one `storage`; empty if each has one

  bool isNormalized() const { return name.substr(1).starts_with("norm"); }
};

struct SamplerMode {
  std::string_view name;  // "clamp_to_edge"
  std::uint32_t code;
};

const std::vector<ImageKind>& imageKinds();
const std::vector<ChannelOrder>& channelOrders();
const std::vector<ChannelFormat>& channelFormats();
const std::vector<SamplerMode>& addressModes();
const std::vector<SamplerMode>& filterModes();

struct ImageShape {
  const ImageKind* kind = nullptr;
  const ChannelOrder* order = nullptr;
  const ChannelFormat* format = nullptr;
  std::array<std::size_t, 3> size = {1, 1, 1};

  std::array<std::size_t, 3> placeOf(std::size_t pixel) const {
    return {pixel % size[0], pixel / size[0] % size[1], pixel / size[0] / size[1]};
  }
};

}  // namespace clgauge
