# Compiler settings for everything that is built with the tools. A project that only embeds the
# runtime never reads this file.

option(TICKLINE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
set(TICKLINE_SANITIZE "" CACHE STRING "Sanitizers, as given to -fsanitize=")
option(TICKLINE_FUZZ "Build the targets of tests/fuzz with libFuzzer, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_program(TICKLINE_CCACHE ccache)
if(TICKLINE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, every checkout of the project shares one cache.
  set(CMAKE_C_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1
                                CCACHE_SLOPPINESS=pch_defines,time_macros
                                "${TICKLINE_CCACHE}")
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
else()
  # Zones keep their __FILE__, and what is installed must not name the checkout. With a base folder
  # ccache makes it relative already.
  add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/src/=src/")
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(TICKLINE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(TICKLINE_SANITIZE)
  add_compile_options(-fsanitize=${TICKLINE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TICKLINE_SANITIZE})
  if(TICKLINE_SANITIZE STREQUAL "thread")
    add_compile_options(-O1 -Wno-error)
  endif()
  # Else a precompiled header that is made again differs, and ccache misses every file.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  # These checks of pointers take a third of the time to compile, and AddressSanitizer sees the harm.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=alignment,function,null>"
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=object-size,pointer-overflow,vptr>")
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# Parsing headers is most of a file's compile time. Only sanitizer builds precompile them, so that
# the ordinary build and clang-tidy still find a missing include.
function(tickline_precompile target)
  if(TICKLINE_SANITIZE)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <cmath> <deque> <filesystem>
      <functional> <future> <map> <memory> <optional> <set> <span> <string> <unordered_map>
      <variant> <vector> ${ARGN})
  endif()
endfunction()

# For code that takes longer to compile than the tests spend in it.
function(tickline_compile_quickly target)
  target_compile_options(${target} PRIVATE -O0)
  if(TICKLINE_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_compile_options(${target} PRIVATE -fsanitize-address-outline-instrumentation)
  endif()
endfunction()

# Gives a target the flags of the ordinary build, whose objects the compiler cache then supplies.
function(tickline_leave_unsanitized target)
  get_target_property(options ${target} COMPILE_OPTIONS)
  list(FILTER options EXCLUDE REGEX "sanitize|^-fno-omit-frame-pointer$|^-O[01]$|^-Wno-error$")
  set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options}"
                                             DISABLE_PRECOMPILE_HEADERS ON)
endfunction()

# Defines tickline_<name> from the sources below the current folder.
function(tickline_add_layer name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(tickline_${name} STATIC ${sources})
  target_include_directories(tickline_${name} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(tickline_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  tickline_precompile(tickline_${name} <fmt/format.h>)
endfunction()

# For the layers that also go into the SQLite extension. Hidden symbols keep their calls direct.
function(tickline_make_loadable target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                                             CXX_VISIBILITY_PRESET hidden)
endfunction()
