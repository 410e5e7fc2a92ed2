add_custom_target(kernel_test_programs)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")

# A sanitizer would add threads, frames and page faults of its own.
set(plain_runtime tickline::plain_runtime)

# Optimised, and without frame pointers. The rest are further options.
function(build_as_users_do target)
  target_compile_options(${target} PRIVATE -O2 -g -fomit-frame-pointer -fno-sanitize=all ${ARGN})
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests"
                                               "${PROJECT_SOURCE_DIR}/include")
  add_dependencies(kernel_test_programs ${target})
endfunction()

function(add_kernel_program name source)
  add_executable(${name} ${source})
  build_as_users_do(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

add_kernel_program(without_perf without_perf.c)
add_kernel_program(scheduled scheduled.cpp)
target_link_libraries(scheduled PRIVATE ${plain_runtime})
add_kernel_program(sampled_with_zones sampled.cpp)
target_link_libraries(sampled_with_zones PRIVATE ${plain_runtime})
add_kernel_program(sampled sampled.cpp -DTICKLINE_DISABLE)
# Without SHELL, CMake drops an option that the sanitizers' settings have already given.
add_kernel_program(sampled_by_pointers sampled.cpp -DTICKLINE_DISABLE
                   "SHELL:-fno-omit-frame-pointer -g0"
                   -fno-exceptions -fno-asynchronous-unwind-tables -fno-unwind-tables)
foreach(name first second)
  add_library(${name}_hot MODULE hot_plugin.c)
  build_as_users_do(${name}_hot -DHOT_FUNCTION=${name}_loop)
endforeach()
