# The scripts hold no compiled code for a sanitizer to watch.
if(NOT TICKLINE_SANITIZE)
  tickline_add_tests(scripts)
endif()
