# An OpenCL application for `bench capture` to capture. One build links the loader, and the other
# opens it at run time. Neither takes the project's sanitizers.
add_library(sample_application_scenes OBJECT scenes.cpp)
add_executable(sample_application $<TARGET_OBJECTS:sample_application_scenes> loader.cpp)
add_executable(sample_application_dlopen $<TARGET_OBJECTS:sample_application_scenes> loader.cpp)
target_link_libraries(sample_application PRIVATE OpenCL::OpenCL)
target_compile_definitions(sample_application PRIVATE LINKS_LOADER)
target_compile_definitions(sample_application_scenes PRIVATE FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
foreach(target sample_application_scenes sample_application sample_application_dlopen)
  target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  target_include_directories(${target} SYSTEM PRIVATE
    $<TARGET_PROPERTY:OpenCL::OpenCL,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(${target} PRIVATE -O0 -Wall -Wextra $<$<BOOL:${CLGAUGE_WERROR}>:-Werror>)
endforeach()
add_dependencies(sample_application sample_application_dlopen)
