# The library that `bench capture` loads into an application. src/intercept/loader.cpp says how.

# Only its name is wanted: the library depends on it, and at run time it leads to the real loader.
file(CONFIGURE OUTPUT generated/real_loader.c CONTENT "typedef int nothing;\n")
add_library(clgauge-loader SHARED ${PROJECT_BINARY_DIR}/generated/real_loader.c)

file(GLOB sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/src/intercept/*.cpp ${PROJECT_SOURCE_DIR}/src/ledger/*.cpp)
add_library(clgauge_intercept MODULE ${sources})
# Away from the executable, and under another name than the one that it answers to.
set_target_properties(clgauge_intercept clgauge-loader PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
set_target_properties(clgauge_intercept PROPERTIES CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ${CLGAUGE_UNITY} UNITY_BUILD_BATCH_SIZE 0 BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
target_include_directories(clgauge_intercept PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(clgauge_intercept SYSTEM PRIVATE
  $<TARGET_PROPERTY:OpenCL::OpenCL,INTERFACE_INCLUDE_DIRECTORIES>)
# It runs in every launch of the application, so it is optimised in any build, and never sanitized.
target_compile_options(clgauge_intercept PRIVATE
  $<FILTER:$<TARGET_PROPERTY:clgauge_options,INTERFACE_COMPILE_OPTIONS>,INCLUDE,^-W> -O1)
# It carries its own C++ runtime: a driver may need a newer one than the system's to be loaded.
target_link_options(clgauge_intercept PRIVATE -s -static-libstdc++ -static-libgcc
  LINKER:-soname,libOpenCL.so.1,-Bsymbolic,-z,nodelete,-z,defs
  LINKER:--exclude-libs,ALL,--gc-sections,--no-as-needed
  LINKER:--version-script,${PROJECT_SOURCE_DIR}/src/intercept/exports.map)
target_link_libraries(clgauge_intercept PRIVATE clgauge-loader Threads::Threads ${CMAKE_DL_LIBS})

# The executable holds the library's file, so that it works wherever it is copied.
set(embedding ${PROJECT_BINARY_DIR}/generated/embedded_library.c)
add_custom_command(OUTPUT ${embedding}
  COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:clgauge_intercept> -DOUTPUT=${embedding}
    -P ${PROJECT_SOURCE_DIR}/cmake/EmbedLibrary.cmake
  DEPENDS clgauge_intercept ${PROJECT_SOURCE_DIR}/cmake/EmbedLibrary.cmake
  COMMENT "Embedding the interception library")
add_library(clgauge_embedded_library STATIC ${embedding})
