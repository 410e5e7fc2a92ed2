add_test(NAME Names.ReleasedOnesAreStillThere
         COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/check.py" "${PROJECT_BINARY_DIR}")
set_tests_properties(Names.ReleasedOnesAreStillThere PROPERTIES LABELS names TIMEOUT 300)
