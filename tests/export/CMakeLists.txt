tickline_add_tests(export LINK tickline_formats tickline_reports DEPENDS tickline)
target_sources(export_tests PRIVATE ../store/random_capture.cpp ../transactions/story.cpp)
