# For the tools. The runtime compiles the same sources into its own archive.
if(TICKLINE_BUILD_TOOLS)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  tickline_keep_platform_sources(sources)
  add_library(tickline_context STATIC ${sources})
  set_target_properties(tickline_context PROPERTIES C_STANDARD 11)
  target_include_directories(tickline_context PUBLIC "${PROJECT_SOURCE_DIR}/src")
endif()
