set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test_programs")

add_executable(late late.c)
target_link_libraries(late PRIVATE tickline_runtime ${CMAKE_DL_LIBS})

# A sanitizer would get in the way of one that crashes, forks with threads or has plug-ins.
set(plain_runtime tickline::plain_runtime)
add_executable(plain_late late.c)
target_link_libraries(plain_late PRIVATE ${plain_runtime} ${CMAKE_DL_LIBS})
add_library(late_plugin MODULE late_plugin.c)
target_link_libraries(late_plugin PRIVATE ${plain_runtime})

add_custom_target(late_programs DEPENDS late plain_late late_plugin)
