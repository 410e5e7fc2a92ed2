add_subdirectory(programs)
tickline_add_tests(remote LINK tickline_record DEPENDS tickline device plain_device)
