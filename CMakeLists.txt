cmake_minimum_required(VERSION 3.16...3.25)
project(tickline VERSION 0.1.0 DESCRIPTION "A profiler for software with deadlines" LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" tickline_is_top_level)
option(TICKLINE_BUILD_TOOLS "Build the tickline command and examples" ${tickline_is_top_level})
option(TICKLINE_BUILD_TESTS "Build the tests" OFF)
option(TICKLINE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(TICKLINE_INSTALL "Generate install rules" ${tickline_is_top_level})

include(cmake/Platform.cmake)
if(TICKLINE_BUILD_TOOLS)
  enable_language(CXX)
  include(cmake/ToolSettings.cmake)
  include(cmake/Viewer.cmake)
endif()

# Adds each of the folders that holds a CMakeLists.txt.
function(tickline_add_folders)
  foreach(folder IN LISTS ARGN)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

tickline_add_folders(src/wire src/context src/runtime)

if(TICKLINE_BUILD_TOOLS)
  tickline_add_folders(src/model src/store src/sql src/record src/formats src/analysis src/reports
                       src/server src/preload src/cli examples)
  if(TICKLINE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
  if(TICKLINE_BUILD_BENCHMARKS)
    tickline_add_folders(bench)
  endif()
endif()

if(TICKLINE_INSTALL)
  include(cmake/Install.cmake)
endif()
