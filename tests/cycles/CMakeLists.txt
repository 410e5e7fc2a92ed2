add_executable(cycles_mixer programs/mixer.cpp)
target_link_libraries(cycles_mixer PRIVATE tickline::runtime)
tickline_add_tests(cycles LINK tickline_reports DEPENDS tickline cycles_mixer)
