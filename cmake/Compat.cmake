# For code that is instrumented for another profiler; see docs/moving.md.

add_library(tickline_compat INTERFACE)
target_include_directories(
  tickline_compat INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/tickline/compat>"
                            "$<INSTALL_INTERFACE:include/tickline/compat>")
target_link_libraries(tickline_compat INTERFACE tickline_runtime)

add_library(tickline_tracy INTERFACE)
target_compile_definitions(tickline_tracy INTERFACE TRACY_ENABLE)
target_link_libraries(tickline_tracy INTERFACE tickline_compat)

foreach(name compat tracy)
  add_library(tickline::${name} ALIAS tickline_${name})
  set_target_properties(tickline_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
