# cmake -DFOLDER=DIR -DOUTPUT=FILE -P EmbedViewer.cmake
# Writes the C++ source of embedded_files(), which holds every file below FOLDER, if one is given.

set(paths "")
if(FOLDER)
  file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*")
  list(FILTER paths EXCLUDE REGEX "^\\.")
endif()
list(LENGTH paths count)

set(entries "")
foreach(path IN LISTS paths)
  file(READ "${FOLDER}/${path}" bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  string(APPEND entries "      {\"/${path}\", \"${bytes}\"sv},\n")
endforeach()

file(WRITE "${OUTPUT}" "// Written by cmake/EmbedViewer.cmake.

#include <array>

#include \"server/assets.hpp\"

std::span<const tickline::server::EmbeddedFile> tickline::server::embedded_files() {
  using namespace std::string_view_literals;
  static constexpr std::array<EmbeddedFile, ${count}> kFiles{{
${entries}  }};
  return kFiles;
}
")
