find_package(ZLIB REQUIRED)

add_executable(leaks programs/leaks.cpp)
target_link_libraries(leaks PRIVATE tickline::plain_runtime Threads::Threads)
set_target_properties(leaks PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")

tickline_add_tests(limits LINK tickline_formats tickline_record tickline_store ZLIB::ZLIB PkgConfig::zstd
                   DEPENDS tickline leaks)
target_sources(limits_tests PRIVATE ../go/trace_writer.cpp ../server/client.cpp)
if(TICKLINE_SANITIZE)
  set_source_files_properties(capped.cpp PROPERTIES COMPILE_DEFINITIONS TICKLINE_SANITIZED)
endif()
