# The system's copy of each library is used where there is one; otherwise a pinned release.
include(FetchContent)

macro(clgauge_fetch name repository tag)
  message(STATUS "${name} ${tag} is built from its source")
  FetchContent_Declare(${name}
    GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON)
  FetchContent_MakeAvailable(${name})
endmacro()

find_package(Threads REQUIRED)

# Distributions ship Google Benchmark only as a shared library.
if(NOT CLGAUGE_PORTABLE)
  find_package(benchmark 1.7.1 QUIET)
endif()
if(NOT benchmark_FOUND)
  set(BENCHMARK_ENABLE_TESTING OFF CACHE BOOL "")
  set(BENCHMARK_ENABLE_INSTALL OFF CACHE BOOL "")
  set(BENCHMARK_ENABLE_WERROR OFF CACHE BOOL "")
  clgauge_fetch(benchmark google/benchmark v1.9.1)
endif()

find_package(nlohmann_json 3.10 QUIET)
if(NOT nlohmann_json_FOUND)
  clgauge_fetch(nlohmann_json nlohmann/json v3.11.3)
endif()

find_package(fmt 9 QUIET)
if(NOT fmt_FOUND)
  set(FMT_INSTALL OFF CACHE BOOL "")
  clgauge_fetch(fmt fmtlib/fmt 10.2.1)
endif()

find_package(CLI11 2.1 QUIET)
if(NOT CLI11_FOUND)
  clgauge_fetch(CLI11 CLIUtils/CLI11 v2.4.2)
endif()

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  clgauge_fetch(OpenCLHeaders KhronosGroup/OpenCL-Headers v2024.05.08)
  clgauge_fetch(OpenCLICDLoader KhronosGroup/OpenCL-ICD-Loader v2024.05.08)
endif()

find_path(CLGAUGE_CLHPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
if(NOT CLGAUGE_CLHPP_INCLUDE_DIR)
  # Only the header is wanted: the folder 'include' has no build of its own to run.
  FetchContent_Declare(clhpp GIT_REPOSITORY https://github.com/KhronosGroup/OpenCL-CLHPP.git
    GIT_TAG v2024.05.08 GIT_SHALLOW ON GIT_SUBMODULES "" SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(clhpp)
  set(CLGAUGE_CLHPP_INCLUDE_DIR ${clhpp_SOURCE_DIR}/include)
endif()

if(CLGAUGE_TESTS)
  find_package(GTest QUIET)
  if(NOT TARGET GTest::gmock_main)
    set(INSTALL_GTEST OFF CACHE BOOL "")
    clgauge_fetch(googletest google/googletest v1.14.0)
  endif()
endif()
