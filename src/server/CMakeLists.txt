pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
tickline_add_layer(server PUBLIC tickline_reports PRIVATE PkgConfig::httplib)

set(embed "${PROJECT_SOURCE_DIR}/cmake/EmbedViewer.cmake")
add_custom_command(OUTPUT embedded_files.cpp DEPENDS "${embed}" VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -DOUTPUT=embedded_files.cpp -P "${embed}")
target_sources(tickline_server PRIVATE embedded_files.cpp)
