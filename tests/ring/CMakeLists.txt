add_subdirectory(programs)
tickline_add_tests(ring LINK tickline_record DEPENDS tickline late_programs)
