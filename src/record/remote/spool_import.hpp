#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/sink.hpp"
#include "record/clocks/clock_network.hpp"

namespace tickline::record {

inline constexpr std::size_t kSpoolSniffBytes = 8;

// Whether a file that starts with these bytes is a spool.
bool is_spool(std::string_view first_bytes);

// Reads spool files into a sink. The files of one run form one process, whatever their order, and
// a file that is missing between two others becomes a gap.
class SpoolImport {
 public:
  // Gives up to `capacity_bytes` more of a file, and 0 at its end.
  using Read = std::function<std::size_t(char* buffer, std::size_t capacity_bytes)>;
  // Opens a file at its start. It is called a few times for each, with one open at a time.
  using Open = std::function<Read()>;

  // Reads only the file's header. Throws an Error that names it if it is no spool, or too new.
  void add(const std::string& path);
  void add(std::string name, Open open);

  // A file that the sink has as a source is left out, so captures must be joined before this. Of
  // several copies the longest is read. The caller settles the clocks afterwards. `on_file` is
  // told how many of the files are done. Returns the names of the files that were left out as
  // copies; a damaged one only gets a warning.
  std::vector<std::string> read(
      Sink& sink, ClockNetwork& clocks,
      const std::function<void(std::size_t done, std::size_t total)>& on_file = {});

 private:
  struct File {
    std::string name;
    Open open;
    std::uint64_t run = 0;
    std::uint64_t number = 0;
  };

  std::vector<File> files_;
  std::vector<std::string> headless_;  // Cut off before they said whose they are.
};

}  // namespace tickline::record
