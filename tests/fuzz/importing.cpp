#include "fuzz/importing.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "formats/import.hpp"
#include "fuzz/checking_sink.hpp"
#include "fuzz/target.hpp"
#include "model/file.hpp"

namespace tickline::fuzz {

bool import_bytes(std::string_view bytes) {
  const FileDescriptor file(memfd_create("trace", MFD_CLOEXEC));
  require(write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes),
          "the input cannot be put in a file");
  CheckingSink sink;
  formats::import_trace("/proc/self/fd/" + std::to_string(file.get()), sink, {});
  return sink.is_sound();
}

}  // namespace tickline::fuzz
