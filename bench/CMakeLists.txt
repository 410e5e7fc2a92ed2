set(TICKLINE_TRACY_PREFIX "" CACHE PATH "An installed Tracy to measure beside Tickline")
set(TICKLINE_GO_PREFIX "" CACHE PATH "An installed Go, to make a trace and time its own tool")

add_library(bench_common STATIC game_tree.cpp loopback_only.cpp)
target_include_directories(bench_common PUBLIC "${PROJECT_SOURCE_DIR}")

# The measured program is built from one source for each profiler, and once with none.
function(tickline_add_workload name)
  file(GLOB sources CONFIGURE_DEPENDS workload/*.cpp)
  add_executable(workload_${name} ${sources})
  target_link_libraries(workload_${name} PRIVATE bench_common Threads::Threads ${CMAKE_DL_LIBS}
                                                 ${ARGN})
  add_dependencies(tickline_bench workload_${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS harness/*.cpp measures/*.cpp)
add_executable(tickline_bench main.cpp chrome_trace_generator.cpp ${sources})
target_link_libraries(tickline_bench PRIVATE bench_common tickline_reports
                                             nlohmann_json::nlohmann_json)
add_dependencies(tickline_bench tickline)
target_link_libraries(tickline_bench PRIVATE PkgConfig::httplib)
set_property(SOURCE measures/timeline.cpp PROPERTY COMPILE_DEFINITIONS
             "TICKLINE_NODE=\"$<$<BOOL:${tickline_has_viewer}>:${TICKLINE_NODE}>\""
             "TICKLINE_DRAW_SCRIPT=\"${tickline_viewer_folder}/bench/draw_time.mjs\"")

set_property(SOURCE measures/deadlines.cpp PROPERTY COMPILE_DEFINITIONS
             "TICKLINE_PHOTOS_SESSION=\"${PROJECT_SOURCE_DIR}/examples/photos/session\"")

add_executable(deadline_calls deadline_calls.cpp)
target_link_libraries(deadline_calls PRIVATE bench_common tickline::runtime tickline_analysis)
add_dependencies(tickline_bench deadline_calls photos)
set_property(SOURCE harness/photo_session.cpp PROPERTY COMPILE_DEFINITIONS
             "TICKLINE_PHOTOS_SESSION=\"${PROJECT_SOURCE_DIR}/examples/photos/session\"")

add_executable(unmodified_calls unmodified_calls.cpp instrumented_function.c)
set_source_files_properties(instrumented_function.c PROPERTIES COMPILE_OPTIONS -finstrument-functions)
target_link_libraries(unmodified_calls PRIVATE bench_common SQLite::SQLite3 Threads::Threads)
add_dependencies(tickline_bench unmodified_calls)

add_executable(soak_game soak_game.cpp)
target_link_libraries(soak_game PRIVATE tickline::runtime)
add_dependencies(tickline_bench soak_game)

add_executable(ring_soak ring_soak.cpp)
target_link_libraries(ring_soak PRIVATE tickline::runtime)
add_dependencies(tickline_bench ring_soak)

tickline_add_workload(tickline tickline::runtime)
tickline_add_workload(plain)
target_include_directories(workload_plain PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(workload_plain PRIVATE TICKLINE_DISABLE)

if(TICKLINE_GO_PREFIX)
  find_program(go_program go PATHS "${TICKLINE_GO_PREFIX}" PATH_SUFFIXES bin NO_DEFAULT_PATH NO_CACHE
                             REQUIRED)
endif()
set_property(SOURCE measures/go.cpp PROPERTY COMPILE_DEFINITIONS "TICKLINE_GO=\"${go_program}\""
             "TICKLINE_GO_WORKLOAD=\"${CMAKE_CURRENT_SOURCE_DIR}/go_orders.go\"")

if(TICKLINE_TRACY_PREFIX)
  set(only_there PATHS "${TICKLINE_TRACY_PREFIX}" NO_DEFAULT_PATH NO_CACHE REQUIRED)
  find_path(tracy_headers tracy/Tracy.hpp ${only_there} PATH_SUFFIXES include include/tracy)
  find_library(tracy_client libTracyClient.a ${only_there}
               PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE})
  find_program(tracy_capture tracy-capture ${only_there} PATH_SUFFIXES bin)
  tickline_add_workload(tracy "${tracy_client}")
  target_include_directories(workload_tracy SYSTEM PRIVATE "${tracy_headers}")
  target_compile_definitions(workload_tracy PRIVATE TRACY_ENABLE)
endif()
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS
                                                "TICKLINE_TRACY_CAPTURE=\"${tracy_capture}\"")
