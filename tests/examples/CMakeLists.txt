tickline_add_tests(examples LINK tickline_store DEPENDS tickline game)
if(TARGET lua_collector)
  add_dependencies(examples_tests lua_collector)
endif()
