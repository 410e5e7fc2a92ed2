tickline_add_tests(server LINK tickline_store DEPENDS tickline game)
target_compile_definitions(server_tests PRIVATE "TICKLINE_HAS_VIEWER=$<BOOL:${tickline_has_viewer}>")
