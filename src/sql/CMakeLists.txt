find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp tables/*.cpp)
add_library(tickline_sql STATIC ${sources})
target_link_libraries(tickline_sql PUBLIC tickline_store PRIVATE SQLite::SQLite3)
tickline_make_loadable(tickline_sql)

# Only the files that call SQLite are compiled again, to call the host's. The rest comes from the
# archives, named as files so that they do not bring SQLite along: a direct call fails to link.
add_library(tickline_sqlite MODULE extension/entry.cpp module.cpp ../store/database.cpp
                                   ../store/unnamed_files.cpp ../store/read/open_capture.cpp)
target_compile_definitions(tickline_sqlite PRIVATE TICKLINE_SQLITE_EXTENSION)
target_include_directories(tickline_sqlite PRIVATE ${SQLite3_INCLUDE_DIRS})
target_link_libraries(tickline_sqlite PRIVATE $<TARGET_FILE:tickline_sql> $<TARGET_FILE:tickline_store>
                                              tickline_model PkgConfig::zstd ZLIB::ZLIB)
add_dependencies(tickline_sqlite tickline_sql)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/extension/exports.map")
target_link_options(tickline_sqlite PRIVATE "LINKER:--version-script=${exports}")
if(NOT TICKLINE_SANITIZE)
  target_link_options(tickline_sqlite PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(tickline_sqlite PROPERTIES PREFIX "" LINK_DEPENDS "${exports}"
                                                 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
