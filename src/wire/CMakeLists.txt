add_library(tickline_wire INTERFACE)
target_include_directories(tickline_wire INTERFACE "${PROJECT_SOURCE_DIR}/src"
                                                   "${PROJECT_SOURCE_DIR}/include")
