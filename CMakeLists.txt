cmake_minimum_required(VERSION 3.22)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR
    "The executable 'bench' would collide with the folder 'bench' here. "
    "Delete CMakeCache.txt and CMakeFiles, then run: cmake -S . -B build")
endif()

project(clgauge VERSION 0.3.0 DESCRIPTION "Verified OpenCL microbenchmarks" LANGUAGES C CXX)

option(CLGAUGE_TESTS "Build the tests" ON)
option(CLGAUGE_WERROR "Treat compiler warnings as errors" OFF)
option(CLGAUGE_PORTABLE "Link in all but the C library and the OpenCL loader" OFF)
option(CLGAUGE_UNITY "Compile the files of each folder as one, which is much quicker" ON)
set(CLGAUGE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Components.cmake)
include(cmake/Interception.cmake)

clgauge_component(system src/system USES clgauge_common Threads::Threads ${CMAKE_DL_LIBS})
clgauge_component(common src/common LEVEL -O2 USES date::date ZLIB::ZLIB ${CLGAUGE_UTFCPP})
clgauge_component(results src/results LEVEL -O2 USES clgauge_common RapidJSON::RapidJSON)
clgauge_component(tables src/tables USES clgauge_results)
clgauge_component(kernel_file src/kernel_file USES clgauge_tables clgauge_system toml::toml)
clgauge_component(code src/code USES clgauge_results clgauge_system)
clgauge_component(vendors src/vendors USES clgauge_tables)
clgauge_component(analysis src/analysis USES clgauge_vendors clgauge_code Boost::math)
clgauge_component(render src/render USES clgauge_analysis)
clgauge_component(device src/device USES clgauge_vendors clgauge_system)
clgauge_component(sensors src/sensors USES clgauge_device)
clgauge_component(peaks src/peaks USES clgauge_sensors)
clgauge_component(inventory src/inventory USES clgauge_peaks)
clgauge_component(metric src/metric USES clgauge_peaks clgauge_code clgauge_kernel_file)
clgauge_component(measure src/measure USES clgauge_metric)
clgauge_component(worker src/worker USES clgauge_measure clgauge_inventory)
clgauge_component(supervisor src/supervisor USES clgauge_worker clgauge_render)
clgauge_component(lockstep src/lockstep USES clgauge_supervisor)
clgauge_component(ledger src/ledger)
clgauge_component(capture src/capture
  USES clgauge_supervisor clgauge_kernel_file clgauge_ledger clgauge_embedded_library)
# Metrics and commands register themselves, so the linker must keep objects that nothing names.
clgauge_component(metrics bench LEVEL -O3 OBJECT
  USES clgauge_metric clgauge_analysis clgauge_kernel_file)
clgauge_component(cli src/cli OBJECT USES clgauge_lockstep clgauge_capture CLI11::CLI11)

target_include_directories(clgauge_metrics PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(clgauge_results PRIVATE CLGAUGE_VERSION="${PROJECT_VERSION}")
# test/gpu_programs puts another file in its place.
set_source_files_properties(bench/support/group_sums.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# These loop over all of a user's data.
set_source_files_properties(src/kernel_file/contents.cpp src/kernel_file/output_check.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
clgauge_embed_kernels(clgauge_device)

add_executable(bench)
target_link_libraries(bench PRIVATE clgauge_cli clgauge_metrics)
include(cmake/Packaging.cmake)

if(CLGAUGE_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
