#pragma once

#include <string>

namespace tickline::cli {

// Starts the program in $BROWSER, or else xdg-open if there is a desktop, and does not wait for it.
// A failure is a note on stderr.
void open_in_browser(const std::string& url);

}  // namespace tickline::cli
