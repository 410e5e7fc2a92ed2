#pragma once

#include <functional>
#include <string_view>

namespace tickline {

// Long work calls this several times a second, on the thread that started it, with a word for its
// stage and the share done (negative if unknown). It may throw to stop the work.
using ProgressCallback = std::function<void(std::string_view stage, double share_done)>;

}  // namespace tickline
