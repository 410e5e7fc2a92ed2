include(CheckCCompilerFlag)
if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  message(FATAL_ERROR "Tickline's runtime needs GCC or Clang, and ${CMAKE_C_COMPILER_ID} is neither. "
                      "For MSVC, build and install it with clang-cl, and use find_package: see "
                      "docs/platforms.md.")
endif()
if(ANDROID AND CMAKE_SYSTEM_VERSION LESS 29 AND NOT ANDROID_PLATFORM_LEVEL GREATER_EQUAL 29)
  message(FATAL_ERROR "Tickline's runtime needs Android's API level 29, for thread-local storage.")
endif()
check_c_compiler_flag(-fno-instrument-functions TICKLINE_HAS_NO_INSTRUMENT)

# Flags rather than Threads::Threads, which a user of the installed package would have to find.
if(WIN32)
  set(system_libraries ws2_32 advapi32)
  set(pkg_config_flags "-lws2_32 -ladvapi32")
else()
  find_package(Threads REQUIRED)
  set(system_libraries ${CMAKE_THREAD_LIBS_INIT})
  set(pkg_config_flags -pthread)
  check_c_compiler_flag(-mtls-dialect=gnu2 TICKLINE_HAS_TLS_DESCRIPTORS)
endif()
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Else a DLL that names no exports of its own would export its copy of the runtime.
  list(APPEND system_libraries -Wl,--exclude-libs,libtickline.a)
  string(APPEND pkg_config_flags " -Wl,--exclude-libs,libtickline.a")
endif()
set(TICKLINE_SYSTEM_LIBRARIES "${system_libraries}" CACHE INTERNAL "")
set(TICKLINE_LINK_FLAGS "${pkg_config_flags}" CACHE INTERNAL "")

function(tickline_add_runtime target)
  # The shared code goes into the archive too, which is all that a program links.
  set(root "${PROJECT_SOURCE_DIR}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${root}/src/runtime/*.c" "${root}/src/context/*.c")
  tickline_keep_platform_sources(sources)
  add_library(${target} STATIC ${sources})
  set_target_properties(
    ${target}
    PROPERTIES C_STANDARD 11
               C_EXTENSIONS ON
               C_VISIBILITY_PRESET hidden
               POSITION_INDEPENDENT_CODE ON
               INTERPROCEDURAL_OPTIMIZATION OFF)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${root}/include>"
                                       PRIVATE "${root}/src")
  target_link_libraries(${target} PUBLIC ${TICKLINE_SYSTEM_LIBRARIES})
  if(WIN32)
    target_compile_definitions(${target} PRIVATE WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
    # The program's own choice of a version must not hide what the runtime calls.
    target_compile_options(${target} PRIVATE -U_WIN32_WINNT -D_WIN32_WINNT=0x0A00)
  elseif(NOT APPLE)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
    # Without a PLT, no event is the one that has to run the dynamic linker.
    target_compile_options(${target} PRIVATE -fno-plt)
  endif()
  # The library is whole even inside a project that switches its own instrumentation off.
  target_compile_options(${target} PRIVATE -UTICKLINE_DISABLE)
  # A project that embeds the runtime may give the opposite flag to everything.
  if(TICKLINE_HAS_NO_INSTRUMENT AND NOT TICKLINE_BUILD_TOOLS)
    target_compile_options(${target} PRIVATE -fno-instrument-functions)
  endif()
  if(TICKLINE_HAS_TLS_DESCRIPTORS)
    set_source_files_properties("${root}/src/runtime/platform/thread_local_elf.c"
                                PROPERTIES COMPILE_OPTIONS -mtls-dialect=gnu2)
  endif()
endfunction()

tickline_add_runtime(tickline_runtime)
add_library(tickline::runtime ALIAS tickline_runtime)
set_target_properties(tickline_runtime PROPERTIES OUTPUT_NAME tickline EXPORT_NAME runtime)

# For the project's own programs that can have no sanitizer.
if(TICKLINE_SANITIZE)
  tickline_add_runtime(tickline_plain_runtime)
  target_compile_options(tickline_plain_runtime PUBLIC -fno-sanitize=all)
  target_link_options(tickline_plain_runtime PUBLIC -fno-sanitize=all)
  add_library(tickline::plain_runtime ALIAS tickline_plain_runtime)
elseif(TICKLINE_BUILD_TOOLS OR TICKLINE_BUILD_AUTO)
  add_library(tickline::plain_runtime ALIAS tickline_runtime)
endif()
