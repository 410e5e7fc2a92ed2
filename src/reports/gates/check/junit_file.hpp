#pragma once

// The file that --junit names. A CI server reads whatever is there, so an earlier run's results
// must be gone before anything can fail.

#include <string>
#include <string_view>
#include <vector>

namespace tickline::reports {

void expect_no_input_at(const std::string& path, const std::vector<std::string>& inputs);

// Writes that the check did not finish, which stays true if the process is killed.
void begin_junit_file(const std::string& path, bool may_replace);
void finish_junit_file(const std::string& path, std::string_view xml);
// Adds the cause, if this process began the file and did not finish it.
void fail_junit_file(const std::string& path, const std::string& cause);

}  // namespace tickline::reports
