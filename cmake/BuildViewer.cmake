# cmake -DVIEWER=DIR -DNPM=PROGRAM -DSOURCES=LIST -P BuildViewer.cmake
# Brings viewer/node_modules and viewer/dist up to date. All build folders share them.

function(run_npm)
  execute_process(COMMAND "${NPM}" ${ARGN} WORKING_DIRECTORY "${VIEWER}" RESULT_VARIABLE status
                  OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    list(JOIN ARGN " " words)
    message(FATAL_ERROR "`npm ${words}` failed in ${VIEWER}:\n${output}")
  endif()
endfunction()

file(LOCK "${VIEWER}/.build-lock")

set(installed "${VIEWER}/node_modules/.package-lock.json")
if(IS_SYMLINK "${VIEWER}/node_modules")
  # `npm ci` would empty the folder that it points to.
elseif(NOT EXISTS "${installed}" OR NOT "${installed}" IS_NEWER_THAN "${VIEWER}/package-lock.json")
  message(STATUS "Installing the viewer's packages into viewer/node_modules with `npm ci`")
  run_npm(ci --include=dev --ignore-scripts --no-audit --no-fund)
endif()

set(hashes "")
foreach(source IN LISTS SOURCES)
  file(SHA256 "${source}" hash)
  string(APPEND hashes "${hash} ${source}\n")
endforeach()

# Vite empties dist/, so a build by hand takes this record away.
set(record "${VIEWER}/dist/.sources")
set(built "")
if(EXISTS "${record}")
  file(READ "${record}" built)
endif()
if(NOT built STREQUAL hashes)
  run_npm(run build)
  file(WRITE "${record}" "${hashes}")
endif()
