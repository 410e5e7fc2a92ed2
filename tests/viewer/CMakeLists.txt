# The tests themselves are in viewer/. Building `tickline` installs their packages.
if(NOT tickline_has_viewer OR TICKLINE_SANITIZE)
  return()
endif()

add_test(NAME Viewer.Units COMMAND "${TICKLINE_NPM}" test)
add_test(NAME Viewer.InChromium COMMAND "${TICKLINE_NPM}" run e2e)
set_tests_properties(Viewer.Units Viewer.InChromium PROPERTIES
                     LABELS viewer TIMEOUT 1200 WORKING_DIRECTORY "${tickline_viewer_folder}"
                     ENVIRONMENT "TICKLINE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/tickline")
