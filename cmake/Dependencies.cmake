# The system's copy of each library is used where there is one; otherwise a pinned release.
include(FetchContent)

macro(clgauge_fetch name repository tag)
  message(STATUS "${name} ${tag} is built from its source")
  FetchContent_Declare(${name}
    GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON)
  FetchContent_MakeAvailable(${name})
  # Or its headers and libraries would be installed and packaged with clgauge.
  FetchContent_GetProperties(${name} SOURCE_DIR fetched_folder)
  set_property(DIRECTORY ${fetched_folder} PROPERTY EXCLUDE_FROM_ALL ON)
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

find_package(nlohmann_json 3.11 QUIET)
if(NOT nlohmann_json_FOUND)
  clgauge_fetch(nlohmann_json nlohmann/json v3.11.3)
endif()

find_package(fmt 9 QUIET)
if(NOT fmt_FOUND)
  set(FMT_INSTALL OFF CACHE BOOL "")
  clgauge_fetch(fmt fmtlib/fmt 10.2.1)
endif()

find_package(utf8cpp QUIET)
if(NOT utf8cpp_FOUND)
  clgauge_fetch(utf8cpp nemtrif/utfcpp v4.0.6)
endif()
# Version 4 renamed its installed target.
set(CLGAUGE_UTFCPP $<IF:$<TARGET_EXISTS:utf8cpp::utf8cpp>,utf8cpp::utf8cpp,utf8cpp>)

if(CLGAUGE_PORTABLE)
  find_library(ZLIB_LIBRARY libz.a)
endif()
find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
  clgauge_fetch(zlib madler/zlib v1.3.1)
  add_library(ZLIB::ZLIB ALIAS zlibstatic)
endif()

find_package(CLI11 2.1 QUIET)
if(NOT CLI11_FOUND)
  clgauge_fetch(CLI11 CLIUtils/CLI11 v2.4.2)
endif()

# Makes `target` of a library that is only headers, of which `header` is one.
function(clgauge_headers target header repository tag)
  string(MAKE_C_IDENTIFIER ${target} name)
  string(TOLOWER ${name} name)
  find_path(${name}_INCLUDE_DIR ${header} HINTS ${OpenCL_INCLUDE_DIRS})
  set(folder ${${name}_INCLUDE_DIR})
  if(NOT folder)
    # The folder 'include' has no build of its own to run.
    FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git
      GIT_TAG ${tag} GIT_SHALLOW ON GIT_SUBMODULES "" SOURCE_SUBDIR include)
    FetchContent_MakeAvailable(${name})
    set(folder ${${name}_SOURCE_DIR}/include)
  endif()
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} SYSTEM INTERFACE ${folder})
endfunction()

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  clgauge_fetch(OpenCLHeaders KhronosGroup/OpenCL-Headers v2024.05.08)
  clgauge_fetch(OpenCLICDLoader KhronosGroup/OpenCL-ICD-Loader v2024.05.08)
endif()

clgauge_headers(OpenCL::Bindings CL/opencl.hpp KhronosGroup/OpenCL-CLHPP v2024.05.08)
clgauge_headers(Boost::math boost/math/distributions/students_t.hpp boostorg/math boost-1.86.0)
clgauge_headers(date::date date/date.h HowardHinnant/date v3.0.1)
clgauge_headers(RapidJSON::RapidJSON rapidjson/reader.h Tencent/rapidjson v1.1.0)
clgauge_headers(toml::toml toml++/toml.h marzer/tomlplusplus v3.4.0)

if(CLGAUGE_TESTS)
  find_package(GTest QUIET)
  if(NOT TARGET GTest::gmock_main)
    set(INSTALL_GTEST OFF CACHE BOOL "")
    clgauge_fetch(googletest google/googletest v1.14.0)
  endif()
endif()
