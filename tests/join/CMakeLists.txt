tickline_add_tests(join LINK tickline_formats DEPENDS tickline)
target_sources(join_tests PRIVATE ../store/random_capture.cpp ../cli/small_capture.cpp)
