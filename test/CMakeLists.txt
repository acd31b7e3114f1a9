include(GoogleTest)

option(CLGAUGE_FUZZ "Build the libFuzzer targets; ci/fuzz.sh does" OFF)
if(CLGAUGE_FUZZ)
  add_subdirectory(fuzz)
endif()

# Tests see PoCL alone. A folder is the one form of OCL_ICD_VENDORS that every loader takes.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/vendors/pocl.icd "libpocl.so.2\n")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(clgauge_test_support STATIC ${support_sources})
target_include_directories(clgauge_test_support PUBLIC
  ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_link_libraries(clgauge_test_support PUBLIC clgauge_lockstep GTest::gmock)
target_compile_definitions(clgauge_test_support PUBLIC
  CLGAUGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLGAUGE_BUILD_DIR="${PROJECT_BINARY_DIR}")
# Tests spend their time in the product and the driver, so optimising them only slows the build.
target_compile_options(clgauge_test_support PUBLIC -O0)
target_precompile_headers(clgauge_test_support PRIVATE
  <gmock/gmock.h> ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
clgauge_compile_by_folder(clgauge_test_support)

# One executable from every .cpp of a folder.
function(clgauge_test_executable folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE
    clgauge_test_support clgauge_metrics clgauge_capture GTest::gmock_main)
  target_precompile_headers(${folder}_tests REUSE_FROM clgauge_test_support)
  clgauge_compile_by_folder(${folder}_tests)
endfunction()

foreach(folder unit e2e)
  clgauge_test_executable(${folder})
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${folder} TIMEOUT 900)
endforeach()
# Not for CTest: .ci/run and ci/long.sh pick from these.
clgauge_test_executable(thorough)

# The stand-ins for drivers, which tests load at run time: every other folder that has a
# CMakeLists.txt. Each makes a target of its own name.
file(GLOB stand_in_lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM stand_in_lists REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE stand_ins)
list(REMOVE_ITEM stand_ins fuzz gpu_programs)
foreach(stand_in ${stand_ins})
  add_subdirectory(${stand_in})
endforeach()
add_dependencies(e2e_tests bench ${stand_ins})
add_dependencies(thorough_tests bench ${stand_ins})

add_subdirectory(gpu_programs EXCLUDE_FROM_ALL)
