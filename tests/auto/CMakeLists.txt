if(NOT TARGET tickline_auto)
  return()
endif()
find_package(CURL REQUIRED)

# Like the programs of a distribution, these know nothing of Tickline and have no sanitizer.
add_custom_target(auto_programs DEPENDS tickline_auto)
function(add_unmodified name source)
  cmake_parse_arguments(arg "MODULE" "" "OPTIONS;LINK" ${ARGN})
  if(arg_MODULE)
    add_library(${name} MODULE programs/${source})
  else()
    add_executable(${name} programs/${source})
  endif()
  set(folder "${PROJECT_BINARY_DIR}/test_programs")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${folder}"
                                           LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_compile_options(${name} PRIVATE -fno-sanitize=all ${arg_OPTIONS})
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS} ${arg_LINK})
  add_dependencies(auto_programs ${name})
endfunction()

add_unmodified(auto_waits waits.c LINK tickline::plain_runtime)
add_unmodified(auto_behaviour behaviour.c OPTIONS -D_FORTIFY_SOURCE=2)
add_unmodified(auto_descriptors descriptors.c)
add_unmodified(auto_pool pool.c)
add_unmodified(auto_static static.c LINK -static)
add_unmodified(auto_service service.c LINK SQLite::SQLite3)
add_unmodified(auto_client client.c LINK CURL::libcurl)
add_unmodified(auto_functions functions.cpp OPTIONS -finstrument-functions
               LINK tickline::plain_runtime)
foreach(name first second)
  add_unmodified(auto_plugin_${name} plugin.c MODULE OPTIONS -finstrument-functions -DNAME=${name})
endforeach()
pkg_check_modules(sdl2 QUIET IMPORTED_TARGET sdl2)
if(sdl2_FOUND)
  add_unmodified(auto_sdl sdl.c LINK PkgConfig::sdl2)
  add_unmodified(auto_late_frame late_frame.cpp OPTIONS -O0 LINK PkgConfig::sdl2)
endif()

set(preload "${PROJECT_SOURCE_DIR}/src/preload")
add_library(auto_parsers STATIC ${preload}/http/stream.c ${preload}/http/target.c
                                ${preload}/databases/summary.c)
target_include_directories(auto_parsers PUBLIC "${PROJECT_SOURCE_DIR}/src")

tickline_add_tests(auto LINK auto_parsers tickline_record nlohmann_json::nlohmann_json
                        DEPENDS tickline auto_programs http_client photos_service)
