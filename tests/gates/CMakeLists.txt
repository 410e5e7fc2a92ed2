tickline_add_tests(gates LINK tickline_reports DEPENDS tickline game)
