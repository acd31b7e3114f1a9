if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "CLGAUGE_FUZZ needs Clang, which has libFuzzer. Run ci/fuzz.sh.")
endif()

target_compile_options(clgauge_results PRIVATE -fsanitize=fuzzer-no-link)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} ../support/reader_promises.cpp)
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE clgauge_results)
endforeach()
