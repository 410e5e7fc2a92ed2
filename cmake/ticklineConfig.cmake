# Where /lib is a link to /usr/lib, CMake may find this file as /lib/cmake/…, and would then look
# for the headers in /include.
get_filename_component(_tickline_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_tickline_folder}/ticklineTargets.cmake")
unset(_tickline_folder)
