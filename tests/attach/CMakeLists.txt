tickline_add_tests(attach LINK tickline_record DEPENDS tickline late_programs)
if(TARGET tickline_auto)
  add_dependencies(attach_tests tickline_auto)
endif()
