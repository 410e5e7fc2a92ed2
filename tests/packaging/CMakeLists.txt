# A sanitized runtime links only into sanitized programs, and packaging has no code of its own.
if(TICKLINE_INSTALL AND NOT TICKLINE_SANITIZE)
  tickline_add_tests(packaging DEPENDS tickline tickline_runtime tickline_sqlite)
  target_compile_definitions(packaging_tests
                             PRIVATE TICKLINE_HAS_VIEWER=$<BOOL:${tickline_has_viewer}>)
endif()
