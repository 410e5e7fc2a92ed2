add_subdirectory(programs)
tickline_add_tests(flight LINK tickline_record DEPENDS tickline flown)
