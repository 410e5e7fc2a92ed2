set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")
set(CMAKE_CXX_STANDARD 17)

add_executable(device device.cpp)
target_link_libraries(device PRIVATE tickline_runtime)

# A sanitizer would get in the way of one that forks with threads, or closes every descriptor.
add_executable(plain_device device.cpp)
target_link_libraries(
  plain_device
  PRIVATE tickline::plain_runtime)
