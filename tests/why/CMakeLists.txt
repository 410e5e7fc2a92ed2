tickline_add_tests(why LINK tickline_reports DEPENDS tickline)
if(TARGET game)
  add_dependencies(why_tests game)
endif()
