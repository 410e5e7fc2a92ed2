include(CheckCCompilerFlag)
find_package(Threads REQUIRED)
check_c_compiler_flag(-mtls-dialect=gnu2 TICKLINE_HAS_TLS_DESCRIPTORS)
check_c_compiler_flag(-fno-instrument-functions TICKLINE_HAS_NO_INSTRUMENT)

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
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
  # The library is whole even inside a project that switches its own instrumentation off. Without a
  # PLT, no event is the one that has to run the dynamic linker.
  target_compile_options(${target} PRIVATE -UTICKLINE_DISABLE -fno-plt)
  # A project that embeds the runtime may give the opposite flag to everything.
  if(TICKLINE_HAS_NO_INSTRUMENT AND NOT TICKLINE_BUILD_TOOLS)
    target_compile_options(${target} PRIVATE -fno-instrument-functions)
  endif()
  # A flag rather than Threads::Threads, which a user of the installed package would have to find.
  target_link_libraries(${target} PUBLIC ${CMAKE_THREAD_LIBS_INIT})
  if(TICKLINE_HAS_TLS_DESCRIPTORS)
    set_source_files_properties("${root}/src/runtime/thread_local_elf.c"
                                PROPERTIES COMPILE_OPTIONS -mtls-dialect=gnu2)
  endif()
endfunction()

tickline_add_runtime(tickline_runtime)
add_library(tickline::runtime ALIAS tickline_runtime)
set_target_properties(tickline_runtime PROPERTIES OUTPUT_NAME tickline EXPORT_NAME runtime)
