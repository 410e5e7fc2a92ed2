tickline_add_tests(table LINK tickline_analysis tickline_record DEPENDS tickline threaded_stats)
target_sources(table_tests PRIVATE ../store/random_capture.cpp ../cli/small_capture.cpp
               "${PROJECT_SOURCE_DIR}/src/cli/recording/stat_table.cpp")
