#pragma once

// How another process of the same user switches the groups of a running recording. The socket is
// named for the capture's file, so whoever can name the capture can find its recorder.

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

 private:
  FileDescriptor socket_;
};

}  // namespace tickline::record
