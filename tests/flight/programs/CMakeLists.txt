set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")
set(CMAKE_CXX_STANDARD 17)

add_executable(flown flown.cpp)
target_link_libraries(flown PRIVATE tickline_runtime)

# It must compile as C99, and link without the library.
add_executable(flown_disabled disabled.c)
set_target_properties(flown_disabled PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_include_directories(flown_disabled PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(flown_disabled PRIVATE TICKLINE_DISABLE)
add_dependencies(flown flown_disabled)
