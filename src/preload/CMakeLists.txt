# It relies on the layout of glibc's locks, streams and jump buffers.
include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h TICKLINE_HAS_GLIBC)
if(NOT TICKLINE_HAS_GLIBC OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  return()
endif()
find_package(CURL REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(tickline_auto MODULE ${sources})
set_target_properties(
  tickline_auto
  PROPERTIES C_STANDARD 11
             C_EXTENSIONS ON
             C_VISIBILITY_PRESET hidden
             LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/tickline")
target_include_directories(tickline_auto PRIVATE "${PROJECT_SOURCE_DIR}/src" ${CURL_INCLUDE_DIRS})
target_compile_definitions(tickline_auto PRIVATE _GNU_SOURCE)
# With -fexceptions a cancelled thread ends the zones of the wrappers that it is in.
target_compile_options(tickline_auto PRIVATE -fexceptions -fno-plt -ftls-model=initial-exec
                                             -U_FORTIFY_SOURCE)
# It is loaded into programs that have no sanitizer, so it can have none either.
target_link_libraries(tickline_auto PRIVATE tickline::plain_runtime ${CMAKE_DL_LIBS})
target_link_options(tickline_auto PRIVATE LINKER:-z,now LINKER:-z,defs LINKER:-z,nodelete)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_link_options(tickline_auto PRIVATE
                      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/threads/x86_64.map")
endif()
