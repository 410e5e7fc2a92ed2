add_executable(ask_deadlines programs/ask.c)
target_link_libraries(ask_deadlines PRIVATE tickline::runtime ${CMAKE_DL_LIBS})
add_executable(ask_deadlines_disabled programs/ask.c)
target_include_directories(ask_deadlines_disabled PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(ask_deadlines_disabled PRIVATE TICKLINE_DISABLE)
target_link_libraries(ask_deadlines_disabled PRIVATE ${CMAKE_DL_LIBS})
add_library(model_loader MODULE programs/loader.c)
target_link_libraries(model_loader PRIVATE tickline::runtime)
set(programs ask_deadlines ask_deadlines_disabled model_loader)
set_target_properties(
  ${programs}
  PROPERTIES C_STANDARD 99
             C_EXTENSIONS OFF
             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs"
             LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")

tickline_add_tests(deadlines LINK tickline::runtime tickline_analysis nlohmann_json::nlohmann_json
                   DEPENDS tickline photos ${programs})
