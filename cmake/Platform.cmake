# The end of a source file's name says which systems it serves. Any other file serves them all.
#
#                 Linux, Android   macOS   Windows
#   _linux, _elf        x
#   _posix              x            x
#   _macos                           x
#   _windows                                  x
#   _elsewhere                       x        x

# Takes the other systems' files out of the list in this variable.
function(tickline_keep_platform_sources variable)
  if(WIN32)
    set(foreign "linux|elf|posix|macos")
  elseif(APPLE)
    set(foreign "linux|elf|windows")
  elseif(CMAKE_SYSTEM_NAME MATCHES "^(Linux|Android)$")
    set(foreign "macos|windows|elsewhere")
  else()
    message(FATAL_ERROR "Tickline's runtime has no port to ${CMAKE_SYSTEM_NAME}. "
                        "With TICKLINE_DISABLE its headers need no library.")
  endif()
  list(FILTER ${variable} EXCLUDE REGEX "_(${foreign})\\.c$")
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()
