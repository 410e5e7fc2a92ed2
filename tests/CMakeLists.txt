find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Defines <name>_tests from the *.cpp files of the current folder; CTest labels them <name>.
# Tests are built with little optimisation, because compiling them costs more than running them.
function(tickline_add_tests name)
  cmake_parse_arguments(arg "" "" "LINK;DEPENDS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  tickline_compile_quickly(${name}_tests)
  target_link_libraries(${name}_tests PRIVATE tickline_test_support GTest::gtest_main ${arg_LINK})
  if(TICKLINE_SANITIZE)
    target_precompile_headers(${name}_tests REUSE_FROM tickline_test_support)
  endif()
  if(arg_DEPENDS)
    add_dependencies(${name}_tests ${arg_DEPENDS})
  endif()
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
list(REMOVE_ITEM folders support)
tickline_add_folders(support ${folders})
