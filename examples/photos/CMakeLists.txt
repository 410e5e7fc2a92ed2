find_package(CURL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp)
add_library(photos_common STATIC ${sources})
target_link_libraries(photos_common PUBLIC Threads::Threads)

function(photos_add_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE photos_common ${ARGN})
  add_dependencies(photos ${name})
endfunction()

add_custom_target(photos)
photos_add_program(photos_relay relay)
photos_add_program(photos_client client tickline::runtime CURL::libcurl)
photos_add_program(photos_service service tickline::runtime PkgConfig::httplib SQLite::SQLite3)

# The same two without Tickline, to measure what tracking costs.
if(TICKLINE_BUILD_BENCHMARKS)
  add_library(photos_untracked INTERFACE)
  target_include_directories(photos_untracked INTERFACE "${PROJECT_SOURCE_DIR}/include")
  target_compile_definitions(photos_untracked INTERFACE TICKLINE_DISABLE)
  photos_add_program(photos_client_plain client photos_untracked CURL::libcurl)
  photos_add_program(photos_service_plain service photos_untracked PkgConfig::httplib SQLite::SQLite3)
endif()
