add_executable(waiting_app programs/waiting_app.cpp)
target_link_libraries(waiting_app PRIVATE tickline::runtime Threads::Threads)
set_target_properties(waiting_app PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                             "${PROJECT_BINARY_DIR}/test_programs")

tickline_add_tests(transactions LINK tickline_reports DEPENDS tickline waiting_app)
target_sources(transactions_tests PRIVATE ../server/client.cpp)
