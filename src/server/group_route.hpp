#pragma once

#include "server/message.hpp"
#include "server/reader_pool.hpp"

namespace tickline::server {

// Answers `POST groups`: asks the capture's recorder to switch groups, in the order given.
Reply switch_groups_reply(const Request& request, ReaderPool& readers);

}  // namespace tickline::server
