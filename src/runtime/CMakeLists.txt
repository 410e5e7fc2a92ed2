include(CheckCCompilerFlag)
find_package(Threads REQUIRED)

# The shared code goes into the archive too, which is all that a program links.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../context/*.c)
add_library(tickline_runtime STATIC ${sources})
add_library(tickline::runtime ALIAS tickline_runtime)
set_target_properties(
  tickline_runtime
  PROPERTIES OUTPUT_NAME tickline
             EXPORT_NAME runtime
             C_STANDARD 11
             C_EXTENSIONS ON
             C_VISIBILITY_PRESET hidden
             POSITION_INDEPENDENT_CODE ON
             INTERPROCEDURAL_OPTIMIZATION OFF)
target_include_directories(
  tickline_runtime
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(tickline_runtime PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
# The library is whole even inside a project that switches its own instrumentation off. Without a
# PLT, no event is the one that has to run the dynamic linker.
target_compile_options(tickline_runtime PRIVATE -UTICKLINE_DISABLE -fno-plt)
# A flag rather than Threads::Threads, which a user of the installed package would have to find.
target_link_libraries(tickline_runtime PUBLIC ${CMAKE_THREAD_LIBS_INIT})

check_c_compiler_flag(-mtls-dialect=gnu2 TICKLINE_HAS_TLS_DESCRIPTORS)
if(TICKLINE_HAS_TLS_DESCRIPTORS)
  set_source_files_properties(thread_local.c PROPERTIES COMPILE_OPTIONS -mtls-dialect=gnu2)
endif()
