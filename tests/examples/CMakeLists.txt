tickline_add_tests(examples LINK tickline_store DEPENDS tickline game)
