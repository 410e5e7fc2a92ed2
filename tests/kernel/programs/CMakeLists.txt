add_custom_target(kernel_test_programs)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")

add_executable(scheduled scheduled.cpp)
target_include_directories(scheduled PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(scheduled PRIVATE tickline_runtime)
add_executable(without_perf without_perf.c)
add_dependencies(kernel_test_programs scheduled without_perf)
