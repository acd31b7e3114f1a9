# What every target of the project is compiled with.
add_library(clgauge_options INTERFACE)
target_include_directories(clgauge_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
if(CLGAUGE_PORTABLE)
  target_link_libraries(clgauge_options INTERFACE fmt::fmt-header-only)
  # Hidden, so that a driver's own C++ runtime never binds to this one.
  target_link_options(clgauge_options INTERFACE
    -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
else()
  target_link_libraries(clgauge_options INTERFACE fmt::fmt)
endif()
# Designated initialisers leave out the fields whose defaults are right. Contraction is off so
# that host references round where their source says. No vector crosses a library's boundary, so
# GCC's notes on their ABI don't apply.
target_compile_options(clgauge_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Wno-psabi -ffp-contract=off
  $<$<BOOL:${CLGAUGE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlaps and overflows in plain std::string concatenation (GCC bug 105329).
  target_compile_options(clgauge_options INTERFACE
    -Wno-restrict -Wno-stringop-overflow -Wno-array-bounds)
endif()
if(CLGAUGE_SANITIZE)
  target_compile_options(clgauge_options INTERFACE
    -fsanitize=${CLGAUGE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(clgauge_options INTERFACE -fsanitize=${CLGAUGE_SANITIZE})
endif()

# Parsing the libraries' headers is most of the time that a file takes to compile, so it is done
# once, here, for every component.
file(CONFIGURE OUTPUT generated/headers.cpp CONTENT "")
add_library(clgauge_headers OBJECT ${PROJECT_BINARY_DIR}/generated/headers.cpp)
target_link_libraries(clgauge_headers PUBLIC
  clgauge_options nlohmann_json::nlohmann_json benchmark::benchmark OpenCL::OpenCL OpenCL::Bindings)
target_precompile_headers(clgauge_headers PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)

# Compiles the files of each folder as one, so that the templates which they share are made once.
# A name in an anonymous namespace must therefore be unique within its folder.
function(clgauge_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CLGAUGE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# One library from every .cpp under a folder, so that a new file needs no list edited.
function(clgauge_component name folder)
  cmake_parse_arguments(ARG "OBJECT" "LEVEL" "USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  if(ARG_OBJECT)
    add_library(clgauge_${name} OBJECT ${sources})
  else()
    add_library(clgauge_${name} STATIC ${sources})
  endif()
  target_link_libraries(clgauge_${name} PUBLIC clgauge_headers ${ARG_USES})
  # Only checks and the reading of many files are worth a higher LEVEL's build time. Not -O0:
  # the linker would take those slow copies of the library's templates for the whole program.
  if(NOT ARG_LEVEL)
    set(ARG_LEVEL -O1)
  endif()
  target_compile_options(clgauge_${name} PRIVATE $<$<CONFIG:Release>:${ARG_LEVEL}>)
  target_precompile_headers(clgauge_${name} REUSE_FROM clgauge_headers)
  clgauge_compile_by_folder(clgauge_${name})
endfunction()

function(clgauge_embed_kernels target)
  file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*)
  set(output ${PROJECT_BINARY_DIR}/generated/embedded_kernels.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/kernels -DOUTPUT=${output} -P ${script}
    DEPENDS ${kernels} ${script}
    COMMENT "Embedding kernels")
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
