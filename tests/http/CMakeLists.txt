find_package(CURL REQUIRED)

# The client is C, and is built once more with the instrumentation switched off.
foreach(name http_client http_client_disabled)
  add_executable(${name} programs/client.c)
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")
  target_compile_options(${name} PRIVATE -Wpedantic -Wconversion)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(${name} PRIVATE CURL::libcurl)
endforeach()
target_link_libraries(http_client PRIVATE tickline_runtime)
target_compile_definitions(http_client_disabled PRIVATE TICKLINE_DISABLE)

tickline_add_tests(http LINK tickline_runtime tickline_record CURL::libcurl PkgConfig::httplib
                        DEPENDS http_client http_client_disabled)
