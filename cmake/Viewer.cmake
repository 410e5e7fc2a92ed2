# Finds the Node.js that builds viewer/. Without it the tools are built with no viewer in them, and
# tickline_has_viewer is false.

option(TICKLINE_BUILD_VIEWER "Build the viewer into the command (needs Node.js)" ON)
set(tickline_viewer_folder "${PROJECT_SOURCE_DIR}/viewer")
set(tickline_has_viewer OFF)
if(NOT TICKLINE_BUILD_VIEWER)
  return()
endif()

# They are looked for at each configure, so that a newer Node.js on PATH takes over.
unset(TICKLINE_NODE CACHE)
unset(TICKLINE_NPM CACHE)
find_program(TICKLINE_NODE node)
find_program(TICKLINE_NPM npm)

set(found "none")
if(TICKLINE_NODE AND TICKLINE_NPM)
  execute_process(COMMAND "${TICKLINE_NODE}" --print process.versions.node OUTPUT_VARIABLE found
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  # What Debian 12 and Ubuntu 24.04 package. Vite, Vitest and Playwright are held back to suit it.
  if(found VERSION_GREATER_EQUAL 18)
    set(tickline_has_viewer ON)
    return()
  endif()
endif()

set(level WARNING)
if(TICKLINE_WARNINGS_AS_ERRORS)
  set(level FATAL_ERROR)
endif()
message(${level}
  "The viewer and its tests are left out: building them needs npm and Node.js 18 or later, and "
  "PATH has ${found}. Install them and build again, or pass -DTICKLINE_BUILD_VIEWER=OFF.")
