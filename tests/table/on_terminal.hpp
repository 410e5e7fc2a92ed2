#pragma once

#include <optional>

#include "model/file.hpp"
#include "support/child_process.hpp"

namespace tickline::test {

// Runs `tickline` on a pseudo-terminal of its own.
class OnTerminal {
 public:
  explicit OnTerminal(std::vector<std::string> arguments);

  void type(std::string_view keys) const;
  void resize(int columns, int rows) const;
  // Whether a picture comes that holds the one text and not the other, within a minute.
  bool shows(const std::string& text, const std::string& absent = "\a");
  // The last whole picture, as lines of plain text.
  std::string picture();
  // All that was written.
  const std::string& output();
  // Whether it echoes, takes whole lines, and is on its usual screen.
  bool is_as_usual();
  ChildProcess& process() { return *process_; }

 private:
  FileDescriptor master_;
  FileDescriptor terminal_;
  std::optional<ChildProcess> process_;
  std::string output_;
};

}  // namespace tickline::test
