# These hold the manual against the product. The sanitizers have nothing to add.
if(TICKLINE_SANITIZE)
  return()
endif()

function(tickline_add_docs_test name script)
  add_test(NAME Docs.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(Docs.${name} PROPERTIES LABELS docs TIMEOUT 300
                                               ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
endfunction()

tickline_add_docs_test(LinksResolve check_links.py "${PROJECT_SOURCE_DIR}")
tickline_add_docs_test(NamesExist check_names.py "${PROJECT_SOURCE_DIR}" $<TARGET_FILE:tickline>)
tickline_add_docs_test(SnippetsCompile check_snippets.py "${PROJECT_SOURCE_DIR}")
if(TICKLINE_INSTALL)
  tickline_add_docs_test(TheTutorialIsTrue check_tutorial.py "${PROJECT_BINARY_DIR}")
endif()
