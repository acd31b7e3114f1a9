if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "CLGAUGE_FUZZ needs Clang, which has libFuzzer. Run ci/fuzz.sh.")
endif()

foreach(reader common results tables kernel_file)
  target_compile_options(clgauge_${reader} PRIVATE -fsanitize=fuzzer-no-link)
  # Clang refuses headers that were precompiled without that flag.
  set_target_properties(clgauge_${reader} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endforeach()

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} ../support/reader_promises.cpp)
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE clgauge_kernel_file)
endforeach()
