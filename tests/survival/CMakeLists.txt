add_subdirectory(programs)
tickline_add_tests(survival LINK tickline_store DEPENDS tickline victim)
target_sources(survival_tests PRIVATE ../table/on_terminal.cpp)
