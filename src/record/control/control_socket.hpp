#pragma once

// How another process of the same user switches the groups of a running recording. The socket is
// named for the capture's file, so whoever can name the capture can find its recorder.

#include <sys/types.h>

#include <functional>
#include <string>

#include "model/file.hpp"

namespace tickline::record {

struct GroupRule {
  enum class Setting : char { kOn = '+', kOff = '-', kDefault = '=' };

  Setting setting = Setting::kOn;
  std::string group;  // A name or an identifier in any case, or "all".
};

// Throws a RequestError if nobody is recording into the file, or the recorder refuses the rule.
void switch_group(const std::string& capture_path, const GroupRule& rule);

// The recorder's end.
class ControlSocket {
 public:
  // Throws an Error if it cannot listen.
  explicit ControlSocket(const std::string& capture_path);

  // Never waits. The text of an Error from `apply` goes back to the client.
  void serve(const std::function<void(const GroupRule&)>& apply);
  // Whether the path has been given to a new file since.
  bool is_of_another_file(const std::string& capture_path) const;

 private:
  FileDescriptor socket_;
  ino_t inode_ = 0;
};

}  // namespace tickline::record
