if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "CLGAUGE_FUZZ needs Clang, which has libFuzzer. Run ci/fuzz.sh.")
endif()

target_compile_options(clgauge_results PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(clgauge_common PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(clgauge_tables PRIVATE -fsanitize=fuzzer-no-link)

# What reads a user's kernel. The rest of bench/ and src/device/ would take minutes to build with
# sanitizers.
set(kernel_reader argument_reader contents description element_type kernel_file npy signature
  ../support/half ../../src/device/facts)
list(TRANSFORM kernel_reader REPLACE .+ ${PROJECT_SOURCE_DIR}/bench/user/\\0.cpp)
add_library(clgauge_kernel_reader STATIC ${kernel_reader})
target_include_directories(clgauge_kernel_reader PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(clgauge_kernel_reader PRIVATE -fsanitize=fuzzer-no-link)
target_link_libraries(clgauge_kernel_reader PUBLIC
  clgauge_tables clgauge_system toml::toml)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} ../support/reader_promises.cpp)
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE clgauge_kernel_reader)
endforeach()
