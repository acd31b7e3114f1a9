#include "inventory/property_table.hpp"

namespace clgauge {
namespace {

using namespace formats;

constexpr bool kAddedLater = true;

const auto kText = text();
const auto kWords = words(' ');
const auto kKernelNames = words(';');
const auto kBool = boolean();
const auto kUint = number(4);
const auto kUints = numbers(4);
const auto kSize = number(sizeof(std::size_t));
const auto kSizes = numbers(sizeof(std::size_t));
const auto kId = hexadecimal(4);
const auto kBits = number(4, " bits");
const auto kBytes = byteCount(sizeof(std::size_t));
const auto kBytes32 = byteCount(4);
const auto kBytes64 = byteCount(8);
const auto kPixels = number(sizeof(std::size_t), " pixels");
const auto kMegahertz = number(4, " MHz");
const auto kNanoseconds = number(sizeof(std::size_t), " ns");
const auto kNanoseconds64 = number(8, " ns");
const auto kVersion = version();
const auto kVersioned = namesWithVersions();
const auto kUuid = uuid();
const auto kLuid = luid();
const auto kPciAddress = pciAddress();
const auto kAmdPciAddress = amdPciAddress();
const auto kQueueFamilies = queueFamilies();

const auto kCacheType =
    choice({{0, "CL_NONE"}, {1, "CL_READ_ONLY_CACHE"}, {2, "CL_READ_WRITE_CACHE"}});
const auto kLocalType = choice({{0, "CL_NONE"}, {1, "CL_LOCAL"}, {2, "CL_GLOBAL"}});
const auto kPartitions =
    choices(sizeof(std::intptr_t), {{0x1086, "CL_DEVICE_PARTITION_EQUALLY"},
                                    {0x1087, "CL_DEVICE_PARTITION_BY_COUNTS"},
                                    {0x1088, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN"},
                                    {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL"}});
const auto kFissionTypes = choices(8, {{0x4050, "CL_DEVICE_PARTITION_EQUALLY_EXT"},
                                       {0x4051, "CL_DEVICE_PARTITION_BY_COUNTS_EXT"},
                                       {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_EXT"},
                                       {0x4053, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT"}});
const auto kFissionDomains = choices(8, {{0x1, "CL_AFFINITY_DOMAIN_L1_CACHE_EXT"},
                                         {0x2, "CL_AFFINITY_DOMAIN_L2_CACHE_EXT"},
                                         {0x3, "CL_AFFINITY_DOMAIN_L3_CACHE_EXT"},
                                         {0x4, "CL_AFFINITY_DOMAIN_L4_CACHE_EXT"},
                                         {0x10, "CL_AFFINITY_DOMAIN_NUMA_EXT"},
                                         {0x100, "CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT"}});
const auto kMemoryHandles = choices(4, {{0x2060, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"},
                                        {0x2061, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR"},
                                        {0x2062, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR"},
                                        {0x2067, "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR"}});
const auto kSemaphoreTypes = choices(4, {{1, "CL_SEMAPHORE_TYPE_BINARY_KHR"}});
const auto kSemaphoreHandles = choices(4, {{0x2055, "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"},
                                           {0x2056, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR"},
                                           {0x2057, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR"},
                                           {0x2058, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR"}});

const auto kDeviceTypes =
    flags("CL_DEVICE_TYPE_", {"DEFAULT", "CPU", "GPU", "ACCELERATOR", "CUSTOM"});
const auto kFloatingPoint =
    flags("CL_FP_", {"DENORM", "INF_NAN", "ROUND_TO_NEAREST", "ROUND_TO_ZERO", "ROUND_TO_INF",
                     "FMA", "SOFT_FLOAT", "CORRECTLY_ROUNDED_DIVIDE_SQRT"});
const auto kExecution = flags("CL_EXEC_", {"KERNEL", "NATIVE_KERNEL"});
const auto kQueue = flags("CL_QUEUE_", {"OUT_OF_ORDER_EXEC_MODE_ENABLE", "PROFILING_ENABLE",
                                        "ON_DEVICE", "ON_DEVICE_DEFAULT"});
const auto kAffinityDomains =
    flags("CL_DEVICE_AFFINITY_DOMAIN_",
          {"NUMA", "L4_CACHE", "L3_CACHE", "L2_CACHE", "L1_CACHE", "NEXT_PARTITIONABLE"});
const auto kSharedMemory = flags(
    "CL_DEVICE_SVM_", {"COARSE_GRAIN_BUFFER", "FINE_GRAIN_BUFFER", "FINE_GRAIN_SYSTEM", "ATOMICS"});
const auto kAtomics = flags("CL_DEVICE_ATOMIC_",
                            {"ORDER_RELAXED", "ORDER_ACQ_REL", "ORDER_SEQ_CST", "SCOPE_WORK_ITEM",
                             "SCOPE_WORK_GROUP", "SCOPE_DEVICE", "SCOPE_ALL_DEVICES"});
const auto kDeviceEnqueue = flags("CL_DEVICE_QUEUE_", {"SUPPORTED", "REPLACEABLE_DEFAULT"});
const auto kTermination = flags("CL_DEVICE_TERMINATE_CAPABILITY_", {"CONTEXT_KHR"});
const auto kCommandBuffers =
    flags("CL_COMMAND_BUFFER_CAPABILITY_",
          {"KERNEL_PRINTF_KHR", "DEVICE_SIDE_ENQUEUE_KHR", "SIMULTANEOUS_USE_KHR",
           "OUT_OF_ORDER_KHR", "MULTIPLE_QUEUE_KHR"});
const auto kMutableDispatch = flags(
    "CL_MUTABLE_DISPATCH_",
    {"GLOBAL_OFFSET_KHR", "GLOBAL_SIZE_KHR", "LOCAL_SIZE_KHR", "ARGUMENTS_KHR", "EXEC_INFO_KHR"});
const auto kDotInputs =
    flags("CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_", {"4x8BIT_PACKED_KHR", "4x8BIT_KHR"});
const auto kUnifiedMemory = flags("CL_UNIFIED_SHARED_MEMORY_",
                                  {"ACCESS_INTEL", "ATOMIC_ACCESS_INTEL", "CONCURRENT_ACCESS_INTEL",
                                   "CONCURRENT_ATOMIC_ACCESS_INTEL"});
const auto kIntelFeatures = flags("CL_DEVICE_FEATURE_FLAG_", {"DP4A_INTEL", "DPAS_INTEL"});
const auto kFloatAtomics = sparseFlags("CL_DEVICE_", {{0, "GLOBAL_FP_ATOMIC_LOAD_STORE_EXT"},
                                                      {1, "GLOBAL_FP_ATOMIC_ADD_EXT"},
                                                      {2, "GLOBAL_FP_ATOMIC_MIN_MAX_EXT"},
                                                      {16, "LOCAL_FP_ATOMIC_LOAD_STORE_EXT"},
                                                      {17, "LOCAL_FP_ATOMIC_ADD_EXT"},
                                                      {18, "LOCAL_FP_ATOMIC_MIN_MAX_EXT"}});
const auto kKernelClocks =
    flags("CL_DEVICE_KERNEL_CLOCK_SCOPE_", {"DEVICE_KHR", "WORK_GROUP_KHR", "SUB_GROUP_KHR"});
const auto kPlatformCommandBuffers =
    flags("CL_COMMAND_BUFFER_PLATFORM_",
          {"UNIVERSAL_SYNC_KHR", "REMAP_QUEUES_KHR", "AUTOMATIC_REMAP_KHR"});
const auto kArmScheduling =
    flags("CL_DEVICE_SCHEDULING_",
          {"KERNEL_BATCHING_ARM", "WORKGROUP_BATCH_SIZE_ARM", "WORKGROUP_BATCH_SIZE_MODIFIER_ARM",
           "DEFERRED_FLUSH_ARM", "REGISTER_ALLOCATION_ARM", "WARP_THROTTLING_ARM",
           "COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM", "COMPUTE_UNIT_LIMIT_ARM"});
const auto kArmTermination =
    flags("CL_DEVICE_CONTROLLED_TERMINATION_", {"SUCCESS_ARM", "FAILURE_ARM", "QUERY_ARM"});
const auto kMask = hexadecimal(8);
const auto kMasks = numbers(8);
const auto kDotForms =
    booleans({"signed", "unsigned", "mixed_signedness", "accumulating_saturating_signed",
              "accumulating_saturating_unsigned", "accumulating_saturating_mixed_signedness"});

}  // namespace

const PropertyTable& platformProperties() {
  static const PropertyTable table = {
      {"",
       "",
       {
           {"CL_PLATFORM_NAME", 0x0902, kText},
           {"CL_PLATFORM_VENDOR", 0x0903, kText},
           {"CL_PLATFORM_VERSION", 0x0901, kText},
           {"CL_PLATFORM_PROFILE", 0x0900, kText},
           {"CL_PLATFORM_NUMERIC_VERSION", 0x0906, kVersion, "3.0 cl_khr_extended_versioning"},
           {"CL_PLATFORM_ICD_SUFFIX_KHR", 0x0920, kText, "cl_khr_icd"},
           {"CL_PLATFORM_HOST_TIMER_RESOLUTION", 0x0905, kNanoseconds64, "2.1"},
           {"CL_PLATFORM_MAX_KEYS_AMD", 0x403C, kSize, "cl_amd_object_metadata"},
           {"CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 0x2044, kMemoryHandles,
            "cl_khr_external_memory"},
           {"CL_PLATFORM_SEMAPHORE_TYPES_KHR", 0x2036, kSemaphoreTypes, "cl_khr_semaphore"},
           {"CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 0x2037, kSemaphoreHandles,
            "cl_khr_external_semaphore"},
           {"CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0x2038, kSemaphoreHandles,
            "cl_khr_external_semaphore"},
           {"CL_PLATFORM_UNLOADABLE_KHR", 0x0921, kBool, "cl_khr_icd_unloadable"},
           {"CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR", 0x0908, kPlatformCommandBuffers,
            "cl_khr_command_buffer_multi_device"},
           {"CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR", 0x0909, kMasks, "cl_khr_unified_svm"},
           {"CL_PLATFORM_EXTENSIONS", 0x0904, kWords},
           {"CL_PLATFORM_EXTENSIONS_WITH_VERSION", 0x0907, kVersioned,
            "3.0 cl_khr_extended_versioning"},
       }},
  };
  return table;
}

const PropertyTable& deviceProperties() {
  static const PropertyTable table = {
      {"Identity",
       "",
       {
           {"CL_DEVICE_NAME", 0x102B, kText},
           {"CL_DEVICE_VENDOR", 0x102C, kText},
           {"CL_DEVICE_VENDOR_ID", 0x1001, kId},
           {"CL_DEVICE_TYPE", 0x1000, kDeviceTypes},
           {"CL_DEVICE_VERSION", 0x102F, kText},
           {"CL_DRIVER_VERSION", 0x102D, kText},
           {"CL_DEVICE_PROFILE", 0x102E, kText},
           {"CL_DEVICE_NUMERIC_VERSION", 0x105E, kVersion, "3.0 cl_khr_extended_versioning"},
           {"CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED", 0x1072, kText, "3.0"},
           {"CL_DEVICE_AVAILABLE", 0x1027, kBool},
           {"CL_DEVICE_UUID_KHR", 0x106A, kUuid, "3.1 cl_khr_device_uuid"},
           {"CL_DRIVER_UUID_KHR", 0x106B, kUuid, "3.1 cl_khr_device_uuid"},
           {"CL_DEVICE_LUID_VALID_KHR", 0x106C, kBool, "3.1 cl_khr_device_uuid"},
           {"CL_DEVICE_LUID_KHR", 0x106D, kLuid, "3.1 cl_khr_device_uuid"},
           {"CL_DEVICE_NODE_MASK_KHR", 0x106E, kId, "3.1 cl_khr_device_uuid"},
           {"CL_DEVICE_PCI_BUS_INFO_KHR", 0x410F, kPciAddress, "cl_khr_pci_bus_info"},
       }},
      {"Compute units and work-groups",
       "",
       {
           {"CL_DEVICE_MAX_COMPUTE_UNITS", 0x1002, kUint},
           {"CL_DEVICE_MAX_CLOCK_FREQUENCY", 0x100C, kMegahertz},
           {"CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", 0x1003, kUint},
           {"CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005, kSizes},
           {"CL_DEVICE_MAX_WORK_GROUP_SIZE", 0x1004, kSize},
           {"CL_DEVICE_MAX_WORK_GROUP_SIZES", 0x1005, kSizes, "3.1"},
           {"CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", 0x1067, kSize, "3.0"},
           {"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", kKernelGroupMultiple, kSize, "1.1"},
           {"CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", 0x1065, kBool, "3.0"},
           {"CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", 0x1068, kBool, "3.0"},
           {"CL_DEVICE_MAX_NUM_SUB_GROUPS", 0x105C, kUint, "2.1"},
           {"CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", 0x105D, kBool, "2.1"},
           {"CL_DEVICE_SUB_GROUP_SIZES_INTEL", 0x4108, kSizes, "cl_intel_required_subgroup_size"},
           {"CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR", 0x2035, kUint,
            "cl_khr_subgroup_named_barrier"},
           {"CL_DEVICE_PARTITION_MAX_SUB_DEVICES", 0x1043, kUint, "1.2"},
           {"CL_DEVICE_PARTITION_PROPERTIES", 0x1044, kPartitions, "1.2"},
           {"CL_DEVICE_PARTITION_AFFINITY_DOMAIN", 0x1045, kAffinityDomains, "1.2"},
           {"CL_DEVICE_PARTITION_TYPES_EXT", 0x4055, kFissionTypes, "cl_ext_device_fission"},
           {"CL_DEVICE_AFFINITY_DOMAINS_EXT", 0x4056, kFissionDomains, "cl_ext_device_fission"},
       }},
      {"Arithmetic",
       "",
       {
           {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR", 0x1006, kUint},
           {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT", 0x1007, kUint},
           {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT", 0x1008, kUint},
           {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG", 0x1009, kUint},
           {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", 0x100A, kUint},
           {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", 0x100B, kUint},
           {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", 0x1034, kUint, "1.1"},
           {"CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR", 0x1036, kUint, "1.1"},
           {"CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT", 0x1037, kUint, "1.1"},
           {"CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", 0x1038, kUint, "1.1"},
           {"CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG", 0x1039, kUint, "1.1"},
           {"CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", 0x103A, kUint, "1.1"},
           {"CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", 0x103B, kUint, "1.1"},
           {"CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", 0x103C, kUint, "1.1"},
           {"CL_DEVICE_HALF_FP_CONFIG", 0x1033, kFloatingPoint, "cl_khr_fp16"},
           {"CL_DEVICE_SINGLE_FP_CONFIG", 0x101B, kFloatingPoint},
           {"CL_DEVICE_DOUBLE_FP_CONFIG", 0x1032, kFloatingPoint, "1.2 cl_khr_fp64 cl_amd_fp64"},
       }},
      {"Integer dot products",
       "3.1 cl_khr_integer_dot_product",
       {
           {"CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR", 0x1073, kDotInputs},
           {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR", 0x1074, kDotForms},
           {"CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR", 0x1075,
            kDotForms},
       }},
      {"Memory",
       "",
       {
           {"CL_DEVICE_GLOBAL_MEM_SIZE", 0x101F, kBytes64},
           {"CL_DEVICE_MAX_MEM_ALLOC_SIZE", 0x1010, kBytes64},
           {"CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", 0x101C, kCacheType},
           {"CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", 0x101E, kBytes64},
           {"CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", 0x101D, kBytes32},
           {"CL_DEVICE_LOCAL_MEM_TYPE", 0x1022, kLocalType},
           {"CL_DEVICE_LOCAL_MEM_SIZE", 0x1023, kBytes64},
           {"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 0x1020, kBytes64},
           {"CL_DEVICE_MAX_CONSTANT_ARGS", 0x1021, kUint},
           {"CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", 0x104D, kBytes, "2.0"},
           {"CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE", 0x1054, kBytes, "2.0"},
           {"CL_DEVICE_ERROR_CORRECTION_SUPPORT", 0x1024, kBool},
           {"CL_DEVICE_HOST_UNIFIED_MEMORY", 0x1035, kBool, "1.1"},
           {"CL_DEVICE_ENDIAN_LITTLE", 0x1026, kBool},
           {"CL_DEVICE_ADDRESS_BITS", 0x100D, kUint},
           {"CL_DEVICE_MEM_BASE_ADDR_ALIGN", 0x1019, kBits},
           {"CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE", 0x101A, kBytes32},
           {"CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", 0x1069, kBool, "3.0"},
           {"CL_DEVICE_SVM_CAPABILITIES", 0x1053, kSharedMemory, "2.0"},
           {"CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR", 0x1077, kMasks, "cl_khr_unified_svm"},
           {"CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR", 0x2052,
            kMemoryHandles, "cl_khr_external_memory", kAddedLater},
           {"CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 0x204F, kMemoryHandles,
            "cl_khr_external_memory"},
       }},
      {"Unified shared memory",
       "cl_intel_unified_shared_memory",
       {
           {"CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL", 0x4190, kUnifiedMemory},
           {"CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL", 0x4191, kUnifiedMemory},
           {"CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", 0x4192, kUnifiedMemory},
           {"CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", 0x4193, kUnifiedMemory},
           {"CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL", 0x4194, kUnifiedMemory},
       }},
      {"Atomics",
       "",
       {
           {"CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", 0x1063, kAtomics, "3.0"},
           {"CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", 0x1064, kAtomics, "3.0"},
           {"CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT", 0x1058, kBytes32, "2.0"},
           {"CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT", 0x1059, kBytes32, "2.0"},
           {"CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT", 0x105A, kBytes32, "2.0"},
           {"CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT", 0x4233, kFloatAtomics,
            "cl_ext_float_atomics"},
           {"CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT", 0x4231, kFloatAtomics,
            "cl_ext_float_atomics"},
           {"CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT", 0x4232, kFloatAtomics,
            "cl_ext_float_atomics"},
           {"CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT", 0x4032, kUint,
            "cl_ext_atomic_counters_32 cl_ext_atomic_counters_64"},
       }},
      {"Images",
       "",
       {
           {"CL_DEVICE_IMAGE_SUPPORT", 0x1016, kBool},
           {"CL_DEVICE_IMAGE2D_MAX_WIDTH", 0x1011, kPixels},
           {"CL_DEVICE_IMAGE2D_MAX_HEIGHT", 0x1012, kPixels},
           {"CL_DEVICE_IMAGE3D_MAX_WIDTH", 0x1013, kPixels},
           {"CL_DEVICE_IMAGE3D_MAX_HEIGHT", 0x1014, kPixels},
           {"CL_DEVICE_IMAGE3D_MAX_DEPTH", 0x1015, kPixels},
           {"CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", 0x1040, kPixels, "1.2"},
           {"CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", 0x1041, kSize, "1.2"},
           {"CL_DEVICE_IMAGE_PITCH_ALIGNMENT", 0x104A, kUint, "2.0 cl_khr_image2d_from_buffer"},
           {"CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", 0x104B, kUint,
            "2.0 cl_khr_image2d_from_buffer"},
           {"CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL", 0x417E, kPixels, "cl_intel_planar_yuv"},
           {"CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL", 0x417F, kPixels, "cl_intel_planar_yuv"},
           {"CL_DEVICE_MAX_SAMPLERS", 0x1018, kUint},
           {"CL_DEVICE_MAX_READ_IMAGE_ARGS", 0x100E, kUint},
           {"CL_DEVICE_MAX_WRITE_IMAGE_ARGS", 0x100F, kUint},
           {"CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", 0x104C, kUint, "2.0"},
       }},
      {"Pipes",
       "2.0",
       {
           {"CL_DEVICE_PIPE_SUPPORT", 0x1071, kBool, "3.0"},
           {"CL_DEVICE_MAX_PIPE_ARGS", 0x1055, kUint},
           {"CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS", 0x1056, kUint},
           {"CL_DEVICE_PIPE_MAX_PACKET_SIZE", 0x1057, kBytes32},
       }},
      {"Queues",
       "",
       {
           {"CL_DEVICE_PROFILING_TIMER_RESOLUTION", 0x1025, kNanoseconds},
           {"CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR", 0x1076, kKernelClocks,
            "cl_khr_kernel_clock"},
           {"CL_DEVICE_QUEUE_PROPERTIES", 0x102A, kQueue},
           {"CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", 0x102A, kQueue, "2.0"},
           {"CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", 0x104E, kQueue, "2.0"},
           {"CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", 0x104F, kBytes32, "2.0"},
           {"CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", 0x1050, kBytes32, "2.0"},
           {"CL_DEVICE_MAX_ON_DEVICE_QUEUES", 0x1051, kUint, "2.0"},
           {"CL_DEVICE_MAX_ON_DEVICE_EVENTS", 0x1052, kUint, "2.0"},
           {"CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", 0x1070, kDeviceEnqueue, "3.0"},
           {"CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL", 0x418B, kQueueFamilies,
            "cl_intel_command_queue_families"},
           {"CL_DEVICE_PREFERRED_INTEROP_USER_SYNC", 0x1048, kBool, "1.2"},
           {"CL_DEVICE_TERMINATE_CAPABILITY_KHR", 0x2031, kTermination, "cl_khr_terminate_context"},
           {"CL_DEVICE_SEMAPHORE_TYPES_KHR", 0x204C, kSemaphoreTypes, "cl_khr_semaphore"},
           {"CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 0x204D, kSemaphoreHandles,
            "cl_khr_external_semaphore"},
           {"CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0x204E, kSemaphoreHandles,
            "cl_khr_external_semaphore"},
       }},
      {"Command buffers",
       "cl_khr_command_buffer",
       {
           {"CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", 0x12A9, kCommandBuffers},
           {"CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", 0x12AA, kQueue},
           {"CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR", 0x129A, kQueue, "",
            kAddedLater},
           {"CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR", 0x12AB, kUint,
            "cl_khr_command_buffer_multi_device"},
           {"CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR", 0x12B0, kMutableDispatch,
            "cl_khr_command_buffer_mutable_dispatch"},
       }},
      {"Programs",
       "",
       {
           {"CL_DEVICE_COMPILER_AVAILABLE", 0x1028, kBool},
           {"CL_DEVICE_LINKER_AVAILABLE", 0x103E, kBool, "1.2"},
           {"CL_DEVICE_EXECUTION_CAPABILITIES", 0x1029, kExecution},
           {"CL_DEVICE_MAX_PARAMETER_SIZE", 0x1017, kBytes},
           {"CL_DEVICE_PRINTF_BUFFER_SIZE", 0x1049, kBytes, "1.2"},
           {"CL_DEVICE_OPENCL_C_VERSION", 0x103D, kText, "1.1"},
           {"CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", 0x105F, kVersion,
            "cl_khr_extended_versioning"},
           {"CL_DEVICE_OPENCL_C_ALL_VERSIONS", 0x1066, kVersioned, "3.0"},
           {"CL_DEVICE_OPENCL_C_FEATURES", 0x106F, kVersioned, "3.0"},
           {"CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT", 0x4230, kVersion,
            "cl_ext_cxx_for_opencl"},
           {"CL_DEVICE_IL_VERSION", 0x105B, kWords, "2.1 cl_khr_il_program"},
           {"CL_DEVICE_ILS_WITH_VERSION", 0x1061, kVersioned, "3.0 cl_khr_extended_versioning"},
           {"CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR", kSpirvInstructionSets, kWords,
            "3.1 cl_khr_spirv_queries"},
           {"CL_DEVICE_SPIRV_EXTENSIONS_KHR", kSpirvExtensions, kWords, "3.1 cl_khr_spirv_queries"},
           {"CL_DEVICE_SPIRV_CAPABILITIES_KHR", 0x12BB, kUints, "3.1 cl_khr_spirv_queries"},
           {"CL_DEVICE_SPIR_VERSIONS", 0x40E0, kWords, "cl_khr_spir"},
           {"CL_DEVICE_BUILT_IN_KERNELS", 0x103F, kKernelNames, "1.2"},
           {"CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION", 0x1062, kVersioned,
            "3.0 cl_khr_extended_versioning"},
       }},
      {"NVIDIA",
       "cl_nv_device_attribute_query",
       {
           {"CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0x4000, kUint},
           {"CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", 0x4001, kUint},
           {"CL_DEVICE_REGISTERS_PER_BLOCK_NV", 0x4002, kUint},
           {"CL_DEVICE_WARP_SIZE_NV", 0x4003, kUint},
           {"CL_DEVICE_GPU_OVERLAP_NV", 0x4004, kBool},
           {"CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", 0x4005, kBool},
           {"CL_DEVICE_INTEGRATED_MEMORY_NV", 0x4006, kBool},
           {"CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV", 0x4007, kUint},
           {"CL_DEVICE_PCI_DOMAIN_ID_NV", 0x400A, kUint},
           {"CL_DEVICE_PCI_BUS_ID_NV", 0x4008, kUint},
           {"CL_DEVICE_PCI_SLOT_ID_NV", 0x4009, kUint},
       }},
      {"AMD",
       "cl_amd_device_attribute_query",
       {
           {"CL_DEVICE_BOARD_NAME_AMD", 0x4038, kText},
           {"CL_DEVICE_PCIE_ID_AMD", 0x4034, kId},
           {"CL_DEVICE_TOPOLOGY_AMD", 0x4037, kAmdPciAddress},
           {"CL_DEVICE_GFXIP_MAJOR_AMD", 0x404A, kUint},
           {"CL_DEVICE_GFXIP_MINOR_AMD", 0x404B, kUint},
           {"CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", 0x4040, kUint},
           {"CL_DEVICE_SIMD_WIDTH_AMD", 0x4041, kUint},
           {"CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD", 0x4042, kUint},
           {"CL_DEVICE_WAVEFRONT_WIDTH_AMD", 0x4043, kUint},
           {"CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD", 0x4030, kSize},
           {"CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", 0x4031, kSize},
           {"CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", 0x4039, kSizes},
           {"CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD", 0x4044, kUint},
           {"CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD", 0x4045, kUint},
           {"CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD", 0x4046, kBytes32},
           {"CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD", 0x4047, kBytes32},
           {"CL_DEVICE_LOCAL_MEM_BANKS_AMD", 0x4048, kUint},
           {"CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD", 0x4033, kBytes},
           {"CL_DEVICE_PROFILING_TIMER_OFFSET_AMD", 0x4036, kNanoseconds64},
           {"CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD", 0x4049, kBool},
           {"CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD", 0x404C, kUint},
           {"CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD", 0x404D, kUint},
           {"CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD", 0x404E, kUint},
           {"CL_DEVICE_NUM_P2P_DEVICES_AMD", 0x4088, kUint, "cl_amd_copy_buffer_p2p"},
       }},
      {"Intel",
       "cl_intel_device_attribute_query",
       {
           {"CL_DEVICE_ID_INTEL", 0x4251, kId},
           {"CL_DEVICE_IP_VERSION_INTEL", 0x4250, kId},
           {"CL_DEVICE_NUM_SLICES_INTEL", 0x4252, kUint},
           {"CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL", 0x4253, kUint},
           {"CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL", 0x4254, kUint},
           {"CL_DEVICE_NUM_THREADS_PER_EU_INTEL", 0x4255, kUint},
           {"CL_DEVICE_FEATURE_CAPABILITIES_INTEL", 0x4256, kIntelFeatures},
       }},
      {"Intel media",
       "",
       {
           {"CL_DEVICE_ME_VERSION_INTEL", 0x407E, kUint, "cl_intel_advanced_motion_estimation"},
           {"CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL", 0x4105, kUint,
            "cl_intel_simultaneous_sharing"},
           {"CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL", 0x4104, kUints,
            "cl_intel_simultaneous_sharing"},
       }},
      {"Intel motion estimation",
       "cl_intel_device_side_avc_motion_estimation",
       {
           {"CL_DEVICE_AVC_ME_VERSION_INTEL", 0x410B, kUint},
           {"CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL", 0x410C, kBool},
           {"CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL", 0x410D, kBool},
       }},
      {"Arm",
       "",
       {
           {"CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM", 0x40BF, kMask, "cl_arm_core_id", kAddedLater},
           {"CL_DEVICE_JOB_SLOTS_ARM", 0x41E0, kId, "cl_arm_job_slot_selection"},
           {"CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM", 0x41E4, kArmScheduling,
            "cl_arm_scheduling_controls"},
           {"CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM", 0x41EB, kUints,
            "cl_arm_scheduling_controls", kAddedLater},
           {"CL_DEVICE_MAX_WARP_COUNT_ARM", 0x41EA, kUint, "cl_arm_scheduling_controls",
            kAddedLater},
           {"CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM", 0x41EE, kArmTermination,
            "cl_arm_controlled_kernel_termination"},
       }},
      {"Qualcomm",
       "cl_qcom_ext_host_ptr",
       {
           {"CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM", 0x40A0, kBytes},
           {"CL_DEVICE_PAGE_SIZE_QCOM", 0x40A1, kBytes},
       }},
      {"Extensions",
       "",
       {
           {"CL_DEVICE_EXTENSIONS", 0x1030, kWords},
           {"CL_DEVICE_EXTENSIONS_WITH_VERSION", 0x1060, kVersioned,
            "3.0 cl_khr_extended_versioning"},
       }},
  };
  return table;
}

const PropertyTable& loaderProperties() {
  static const PropertyTable table = {
      {"",
       "",
       {
           {"CL_ICDL_NAME", 3, kText},
           {"CL_ICDL_VENDOR", 4, kText},
           {"CL_ICDL_VERSION", 2, kText},
           {"CL_ICDL_OCL_VERSION", 1, kText},
       }},
  };
  return table;
}

}  // namespace clgauge
