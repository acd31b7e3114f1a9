#include "inventory/inventory.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "common/text.hpp"
#include "device/reported.hpp"

namespace clgauge::test {
namespace {

using namespace std::string_literals;
using Answers = std::map<unsigned, std::string>;

constexpr int kInvalidValue = -30;

// Answers as the specification says; it knows no other queries.
PropertySource deviceWith(const std::string& version, const std::string& extensions,
                          const Answers& answers = {}) {
  const auto getInfo = [answers](int /*device*/, unsigned query, std::size_t room, void* place,
                                 std::size_t* size) {
    if (!answers.contains(query)) return kInvalidValue;
    const std::string& bytes = answers.at(query);
    if (place != nullptr && room < bytes.size()) return kInvalidValue;
    if (place != nullptr) bytes.copy(static_cast<char*>(place), room);
    if (size != nullptr) *size = bytes.size();
    return 0;
  };
  return {version, extensions,
          [getInfo](unsigned query, std::size_t size) { return ask(getInfo, 0, query, size); }};
}

std::map<std::string, std::string> shown(const PropertySource& device) {
  std::map<std::string, std::string> lines;
  for (const ListedProperty& property : listProperties(deviceProperties(), device)) {
    const std::string text = property.value ? property.value->readable : "! " + property.error;
    EXPECT_TRUE(lines.emplace(property.name, text).second) << property.name << " is repeated";
  }
  return lines;
}

template <typename Value>
std::string bytesOf(Value value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

TEST(Inventory, AsksOnlyWhatTheVersionOrAnExtensionDefines) {
  const auto old = shown(deviceWith("OpenCL 1.1 CUDA", "cl_khr_il_program  cl_khr_fp16x"));
  EXPECT_TRUE(old.contains("CL_DEVICE_HOST_UNIFIED_MEMORY"));
  EXPECT_TRUE(old.contains("CL_DEVICE_IL_VERSION"));
  EXPECT_FALSE(old.contains("CL_DEVICE_LINKER_AVAILABLE"));
  EXPECT_FALSE(old.contains("CL_DEVICE_HALF_FP_CONFIG"));
  EXPECT_FALSE(old.contains("CL_DEVICE_WARP_SIZE_NV"));
  EXPECT_TRUE(shown(deviceWith("", "")).contains("CL_DEVICE_PIPE_SUPPORT"));
}

TEST(Inventory, DecodesVendorAnswersAndShowsFailuresInPlace) {
  const Answers answers = {
      {0x1000, bytesOf<std::uint64_t>(0x104)},
      {0x1005, "abc"},
      {0x101F, bytesOf<std::uint64_t>(192ULL << 30U)},
      {0x102B, "a\"<b>\x1b\0\xff\0"s},
      {0x1060, bytesOf(0x402003) + std::string(64, 'x')},
      {0x4003, bytesOf(32)},
      {0x4037, bytesOf(1) + std::string(17, '\0') + "\xc1\x00\x01"s},
      {0x410F, bytesOf(std::array{1, 0x3b, 2, 0})},
      {0x418B, std::string(16, '\0') + bytesOf(4) + "ccs\0"s + std::string(64, '?')}};
  auto lines = shown(deviceWith("OpenCL 3.0",
                                "cl_nv_device_attribute_query cl_amd_device_attribute_query "
                                "cl_khr_pci_bus_info cl_intel_command_queue_families",
                                answers));
  EXPECT_EQ(lines["CL_DEVICE_TYPE"], "GPU, 0x100");
  EXPECT_EQ(lines["CL_DEVICE_MAX_WORK_ITEM_SIZES"], "! malformed answer of 3 bytes");
  EXPECT_EQ(lines["CL_DEVICE_GLOBAL_MEM_SIZE"], "192 GiB");
  EXPECT_EQ(lines["CL_DEVICE_NAME"], "a\"<b>\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(lines["CL_DEVICE_VENDOR"], "! CL_INVALID_VALUE");
  EXPECT_EQ(lines["CL_DEVICE_EXTENSIONS_WITH_VERSION"], std::string(64, 'x') + " (1.2.3)");
  EXPECT_EQ(lines["CL_DEVICE_WARP_SIZE_NV"], "32");
  EXPECT_EQ(lines["CL_DEVICE_TOPOLOGY_AMD"], "0000:c1:00.1");
  EXPECT_EQ(lines["CL_DEVICE_PCI_BUS_INFO_KHR"], "0001:3b:02.0");
  EXPECT_EQ(lines["CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL"], "ccs (4)");
}

TEST(Inventory, ListsWhatOpenCl31MadeCoreAndTheNewerExtensions) {
  const std::array<const char*, 3> texts = {"SPV_KHR_a", nullptr, "SPV_KHR_b"};
  const Answers answers = {{0x4231, bytesOf<std::uint64_t>(0x20009)},
                           {0x1073, bytesOf<std::uint64_t>(1)},
                           {kSpirvExtensions, withTextsJoined({bytesOf(texts)}).bytes}};
  auto lines =
      shown(deviceWith("OpenCL 3.1 ", "cl_ext_float_atomics cl_khr_command_buffer", answers));
  EXPECT_EQ(lines["CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT"],
            "GLOBAL_FP_ATOMIC_LOAD_STORE_EXT, 0x8, LOCAL_FP_ATOMIC_ADD_EXT");
  EXPECT_EQ(lines["CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR"], "4x8BIT_PACKED_KHR");
  EXPECT_EQ(lines["CL_DEVICE_SPIRV_EXTENSIONS_KHR"], "SPV_KHR_a, SPV_KHR_b");
  EXPECT_TRUE(lines.contains("CL_DEVICE_UUID_KHR"));
  EXPECT_FALSE(lines.contains("CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR"));
  EXPECT_FALSE(shown(deviceWith("OpenCL 3.0 ", "", answers)).contains("CL_DEVICE_UUID_KHR"));
}

DeviceFacts factsOfVersion(const std::string& version, const std::string& extensions = "",
                           unsigned subGroups = 0) {
  const Answers answers = {{0x102F, "OpenCL " + version + " Acme"},
                           {0x1030, extensions},
                           {0x105C, bytesOf(subGroups)},
                           {0x106A, std::string(16, 'a')}};
  DeviceFacts facts;
  readDeviceFacts({deviceWith("", "", answers).ask}, facts);
  return facts;
}

TEST(Features, AreFoundTheWayEachVersionReportsThem) {
  for (const char* version : {"1.2", "2.0", "3.0"}) {
    EXPECT_FALSE(factsOfVersion(version).hasSubGroups) << version;
    EXPECT_TRUE(factsOfVersion(version, "cl_khr_subgroups").hasSubGroups) << version;
    EXPECT_FALSE(factsOfVersion(version).hasExtension("cl_khr_subgroup_shuffle")) << version;
  }
  EXPECT_TRUE(factsOfVersion("2.1").hasSubGroups);
  EXPECT_TRUE(factsOfVersion("3.0", "", 32).hasSubGroups);
  const DeviceFacts newest = factsOfVersion("3.1");
  EXPECT_TRUE(newest.hasSubGroups && newest.hasExtension("cl_khr_integer_dot_product"));
  EXPECT_FALSE(newest.hasExtension("cl_khr_fp16"));
  EXPECT_EQ(newest.uuid, "61616161-6161-6161-6161-616161616161");
  EXPECT_EQ(newest.newestLanguage(), "-cl-std=CL3.1");
  EXPECT_EQ(factsOfVersion("2.2").newestLanguage(), "-cl-std=CL2.0");
  EXPECT_EQ(factsOfVersion("1.2").newestLanguage(), "");
}

TEST(Inventory, RefusesAnAbsurdSize) {
  const Answer answer = ask([](std::size_t /*room*/, void* place, std::size_t* size) {
    EXPECT_EQ(place, nullptr);
    *size = ~std::size_t{0};
    return 0;
  });
  EXPECT_THAT(answer.error, testing::HasSubstr("the driver claims"));
}

TEST(Inventory, RandomAnswersThatOverrunTheirRoomStayPrintable) {
  std::mt19937 random(4);
  const auto driver = [&](std::size_t room, void* place, std::size_t* size) {
    if (size != nullptr) *size = std::array{0, 1, 7, 8, 68, 88, 137}[random() % 7];
    if (place != nullptr) std::generate_n(static_cast<char*>(place), room + 64, std::ref(random));
    return 0;
  };
  std::string everyExtension;
  for (const PropertyGroup& group : deviceProperties()) {
    for (const Property& property : group.properties) {
      everyExtension += fmt::format("{} {} ", group.needs, property.needs);
    }
  }
  for (int round = 0; round < 10; ++round) {
    const auto lines =
        shown({"", everyExtension, [&](unsigned, std::size_t size) { return ask(driver, size); }});
    EXPECT_TRUE(lines.contains("CL_DEVICE_AVC_ME_VERSION_INTEL"));
    for (const auto& [name, text] : lines) EXPECT_EQ(text, printable(text)) << name;
  }
}

}  // namespace
}  // namespace clgauge::test
