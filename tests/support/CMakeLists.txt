file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tickline_test_support STATIC ${sources})
tickline_compile_quickly(tickline_test_support)
tickline_precompile(tickline_test_support <fmt/format.h> <gmock/gmock.h> <nlohmann/json.hpp>)
target_include_directories(tickline_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(tickline_test_support PUBLIC tickline_model GTest::gtest GTest::gmock
                                                   rapidcheck nlohmann_json::nlohmann_json)
# Only one file knows the checkout's paths, so the compiler cache serves all the others anywhere.
set_source_files_properties(
  paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "TICKLINE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TICKLINE_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
