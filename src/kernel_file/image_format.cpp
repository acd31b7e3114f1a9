#include "kernel_file/image_format.hpp"

#include <cstring>

#include "device/opencl.hpp"

namespace clgauge {
namespace {

// The headers hide these from a program that calls nothing past OpenCL 1.2.
constexpr std::uint32_t kDepth = 0x10BD;
constexpr std::uint32_t kSrgb = 0x10BF;
constexpr std::uint32_t kSrgbx = 0x10C0;
constexpr std::uint32_t kSrgba = 0x10C1;
constexpr std::uint32_t kSbgra = 0x10C2;
constexpr std::uint32_t kAbgr = 0x10C3;
constexpr std::uint32_t kUnormInt1010102 = 0x10E0;

const ScalarType* scalarNamed(std::string_view name) { return ElementType::named(name)->scalar; }

// `kWidth` bits of a `Word`, from bit `kLowest` up.
template <typename Word, unsigned kLowest, unsigned kWidth>
ScalarType bitField() {
  static constexpr std::uint32_t kGreatest = (1U << kWidth) - 1;
  ScalarType field = *scalarNamed(sizeof(Word) == 2 ? "ushort" : "uint");
  field.name = "channel";
  field.highest = kGreatest;
  field.load = [](const std::byte* from) -> long double {
    Word word = 0;
    std::memcpy(&word, from, sizeof word);
    return (std::uint32_t{word} >> kLowest) & kGreatest;
  };
  field.store = [](std::byte* to, long double value) {
    Word word = 0;
    std::memcpy(&word, to, sizeof word);
    const auto bits = static_cast<std::uint32_t>(static_cast<std::int64_t>(value)) & kGreatest;
    word = static_cast<Word>((word & ~(kGreatest << kLowest)) | bits << kLowest);
    std::memcpy(to, &word, sizeof word);
  };
  return field;
}

}  // namespace

const std::vector<ImageKind>& imageKinds() {
  static const std::vector<ImageKind> kinds = {
      {"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1},
      {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
      {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
      {"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2},
      {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3},
      {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3},
      {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D, 2, true},
      {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3, true}};
  return kinds;
}

const std::vector<ChannelOrder>& channelOrders() {
  static const std::vector<ChannelOrder> orders = {{"R", CL_R, 1},
                                                   {"A", CL_A, 1},
                                                   {"INTENSITY", CL_INTENSITY, 1},
                                                   {"LUMINANCE", CL_LUMINANCE, 1},
                                                   {"DEPTH", kDepth, 1},
                                                   {"RG", CL_RG, 2},
                                                   {"RA", CL_RA, 2},
                                                   {"Rx", CL_Rx, 2},
                                                   {"RGB", CL_RGB, 3},
                                                   {"RGx", CL_RGx, 3},
                                                   {"sRGB", kSrgb, 3},
                                                   {"RGBA", CL_RGBA, 4},
                                                   {"BGRA", CL_BGRA, 4},
                                                   {"ARGB", CL_ARGB, 4},
                                                   {"ABGR", kAbgr, 4},
                                                   {"RGBx", CL_RGBx, 4},
                                                   {"sRGBA", kSrgba, 4},
                                                   {"sBGRA", kSbgra, 4},
                                                   {"sRGBx", kSrgbx, 4}};
  return orders;
}

const std::vector<ChannelFormat>& channelFormats() {
  using Short = std::uint16_t;
  using Int = std::uint32_t;
  static const std::vector<ChannelFormat> formats = {
      {"snorm_int8", CL_SNORM_INT8, scalarNamed("char")},
      {"snorm_int16", CL_SNORM_INT16, scalarNamed("short")},
      {"unorm_int8", CL_UNORM_INT8, scalarNamed("uchar")},
      {"unorm_int16", CL_UNORM_INT16, scalarNamed("ushort")},
      {"signed_int8", CL_SIGNED_INT8, scalarNamed("char")},
      {"signed_int16", CL_SIGNED_INT16, scalarNamed("short")},
      {"signed_int32", CL_SIGNED_INT32, scalarNamed("int")},
      {"unsigned_int8", CL_UNSIGNED_INT8, scalarNamed("uchar")},
      {"unsigned_int16", CL_UNSIGNED_INT16, scalarNamed("ushort")},
      {"unsigned_int32", CL_UNSIGNED_INT32, scalarNamed("uint")},
      {"half_float", CL_HALF_FLOAT, scalarNamed("half")},
      {"float", CL_FLOAT, scalarNamed("float")},
      {"unorm_short_565",
       CL_UNORM_SHORT_565,
       scalarNamed("ushort"),
       {bitField<Short, 11, 5>(), bitField<Short, 5, 6>(), bitField<Short, 0, 5>()}},
      {"unorm_short_555",
       CL_UNORM_SHORT_555,
       scalarNamed("ushort"),
       {bitField<Short, 10, 5>(), bitField<Short, 5, 5>(), bitField<Short, 0, 5>()}},
      {"unorm_int_101010",
       CL_UNORM_INT_101010,
       scalarNamed("uint"),
       {bitField<Int, 20, 10>(), bitField<Int, 10, 10>(), bitField<Int, 0, 10>()}},
      {"unorm_int_101010_2",
       kUnormInt1010102,
       scalarNamed("uint"),
       {bitField<Int, 22, 10>(), bitField<Int, 12, 10>(), bitField<Int, 2, 10>(),
        bitField<Int, 0, 2>()}}};
  return formats;
}

const std::vector<SamplerMode>& addressModes() {
  static const std::vector<SamplerMode> modes = {{"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                                 {"clamp", CL_ADDRESS_CLAMP},
                                                 {"none", CL_ADDRESS_NONE},
                                                 {"repeat", CL_ADDRESS_REPEAT},
                                                 {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}};
  return modes;
}

const std::vector<SamplerMode>& filterModes() {
  static const std::vector<SamplerMode> modes = {{"nearest", CL_FILTER_NEAREST},
                                                 {"linear", CL_FILTER_LINEAR}};
  return modes;
}

}  // namespace clgauge
