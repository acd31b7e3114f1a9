# Stands in for NVIDIA's management library, under its real name.
add_library(fake_nvml SHARED fake_nvml.cpp)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1)
target_link_libraries(fake_nvml PRIVATE clgauge_options)
add_dependencies(unit_tests fake_nvml)
# Like the real library, it carries no C++ signatures for UBSan to hold the callers' own against.
set_source_files_properties(fake_nvml.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
