#include "device/reported.hpp"

#include <algorithm>

#include "device/opencl.hpp"
#include "device/pci_card.hpp"

namespace clgauge {
namespace {

// Queries of extensions and later versions, which the 1.2 headers may not name.
constexpr cl_device_info kMostSubGroups = 0x105C;
constexpr cl_device_info kUuid = 0x106A;
constexpr cl_device_info kPciBusInfo = 0x410F;
constexpr cl_device_info kAmdTopology = 0x4037;
constexpr cl_device_info kNvidiaCapabilityMajor = 0x4000;
constexpr cl_device_info kNvidiaCapabilityMinor = 0x4001;

// A simulator may claim every type, and must not win the default over a real GPU.
DeviceType typeOf(cl_device_type bits) {
  if ((bits & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::Cpu;
  if ((bits & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::Gpu;
  return (bits & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? DeviceType::Accelerator : DeviceType::Other;
}

std::string uuidOf(const DeviceQuery& device) {
  const std::string bytes = device.answer(kUuid, kUuidBytes).bytes;
  return bytes.find_first_not_of('\0') == std::string::npos ? "" : uuidIn(bytes).value_or("");
}

std::string pciAddressOf(const DeviceQuery& device, const DeviceFacts& facts) {
  if (facts.hasExtension("cl_khr_pci_bus_info")) {
    return pciAddressIn(device.answer(kPciBusInfo, kPciInfoBytes).bytes).value_or("");
  }
  if (facts.hasExtension("cl_amd_device_attribute_query")) {
    const Answer topology = device.answer(kAmdTopology, kAmdTopologyBytes);
    return withAmdDomain(amdPciAddressIn(topology.bytes).value_or(""));
  }
  return {};
}

void readIdentity(const DeviceQuery& device, DeviceFacts& facts) {
  const auto text = [&](cl_uint property) { return textOf(device.answer(property, 0).bytes); };
  facts.name = text(CL_DEVICE_NAME);
  if (facts.name.empty()) facts.name = "unnamed device";
  facts.vendor = text(CL_DEVICE_VENDOR);
  facts.vendorId = device.value<cl_uint>(CL_DEVICE_VENDOR_ID);
  facts.version = text(CL_DEVICE_VERSION);
  facts.driverVersion = text(CL_DRIVER_VERSION);
  facts.extensions = text(CL_DEVICE_EXTENSIONS);
  const auto types = device.value<cl_device_type>(CL_DEVICE_TYPE);
  facts.type = typeOf(types);
  facts.simulated = (types & CL_DEVICE_TYPE_CPU) != 0 && (types & CL_DEVICE_TYPE_GPU) != 0;
  facts.usable = device.value<cl_bool>(CL_DEVICE_AVAILABLE, CL_TRUE) != CL_FALSE &&
                 device.value<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE) != CL_FALSE;
  if (facts.hasExtension("cl_khr_device_uuid")) facts.uuid = uuidOf(device);
  facts.pciAddress = pciAddressOf(device, facts);
  if (facts.hasExtension("cl_nv_device_attribute_query")) {
    facts.nvidiaCapability = 10 * device.value<cl_uint>(kNvidiaCapabilityMajor) +
                             device.value<cl_uint>(kNvidiaCapabilityMinor);
  }
}

// Sub-groups are an extension up to OpenCL 2.0, core in 2.1, optional in 3.0 and core again in 3.1.
bool hasSubGroups(const DeviceQuery& device, const DeviceFacts& facts) {
  if (facts.hasExtension("cl_khr_subgroups") || facts.hasExtension("cl_intel_subgroups"))
    return true;
  if (facts.versionNumber() == 300) return device.value<cl_uint>(kMostSubGroups) != 0;
  return facts.versionNumber() >= 210;
}

// Where a query fails, a limit that nearly every device meets stands in for it.
void readLimits(const DeviceQuery& device, DeviceFacts& facts) {
  facts.computeUnits = device.value<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  facts.clockMhz = device.value<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  facts.nativeFloatWidth = device.value<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 1);
  facts.maxGroupSize = device.value<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE, 64);
  const auto firstDimension =
      firstValueOf<std::size_t>(device.answer(CL_DEVICE_MAX_WORK_ITEM_SIZES, 0));
  if (firstDimension != 0) facts.maxGroupSize = std::min(facts.maxGroupSize, firstDimension);
  facts.hasFp64 = facts.hasExtension("cl_khr_fp64");
  facts.hasSubGroups = hasSubGroups(device, facts);

  facts.globalMemory = device.value<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  facts.maxAllocation = device.value<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  facts.cacheBytes = device.value<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  facts.localMemory = device.value<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE, 16384);
  facts.constantMemory = device.value<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 65536);
  facts.sharesHostMemory =
      facts.isCpu() || device.value<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) != CL_FALSE;

  facts.hasImages = device.value<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) != CL_FALSE;
  facts.maxImageWidth = device.value<std::size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH, 8192);
  facts.maxImageHeight = device.value<std::size_t>(CL_DEVICE_IMAGE2D_MAX_HEIGHT, 8192);
}

}  // namespace

DeviceQuery queryOf(cl_device_id device) {
  return {[device](unsigned property, std::size_t size) {
    return ask(clGetDeviceInfo, device, property, size);
  }};
}

void readDeviceFacts(const DeviceQuery& device, DeviceFacts& facts) {
  readIdentity(device, facts);
  readLimits(device, facts);
}

}  // namespace clgauge
