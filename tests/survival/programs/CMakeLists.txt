set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")

add_executable(victim victim.cpp)
target_link_libraries(victim PRIVATE tickline_runtime)
