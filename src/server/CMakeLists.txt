tickline_add_layer(server PUBLIC tickline_reports PRIVATE tickline_record PkgConfig::httplib)

set(build "${PROJECT_SOURCE_DIR}/cmake/BuildViewer.cmake")
set(embed "${PROJECT_SOURCE_DIR}/cmake/EmbedViewer.cmake")
set(viewer "${tickline_viewer_folder}")
if(tickline_has_viewer)
  file(GLOB settings CONFIGURE_DEPENDS "${viewer}/*.html" "${viewer}/*.json" "${viewer}/*.ts")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${viewer}/src/*" "${viewer}/public/*")
  list(APPEND sources ${settings})
  add_custom_command(
    OUTPUT embedded_files.cpp DEPENDS ${sources} "${build}" "${embed}" VERBATIM USES_TERMINAL
    COMMENT "Building the viewer"
    COMMAND "${CMAKE_COMMAND}" "-DVIEWER=${viewer}" "-DNPM=${TICKLINE_NPM}" "-DSOURCES=${sources}"
            -P "${build}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${viewer}/dist" -DOUTPUT=embedded_files.cpp -P "${embed}")
else()
  add_custom_command(OUTPUT embedded_files.cpp DEPENDS "${embed}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -DOUTPUT=embedded_files.cpp -P "${embed}")
endif()
add_custom_target(tickline_viewer DEPENDS embedded_files.cpp)
add_dependencies(tickline_server tickline_viewer)
target_sources(tickline_server PRIVATE embedded_files.cpp)
