tickline_add_tests(cli LINK tickline_store DEPENDS tickline)
