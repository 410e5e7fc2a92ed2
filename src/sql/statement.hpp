#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sql/sandbox.hpp"
#include "sql/value.hpp"

namespace tickline::sql {

// One read-only statement of a user's, giving its rows one at a time. The reader serves nothing
// else while it exists. Whatever is wrong with the statement throws QueryError.
class Statement {
 public:
  Statement(store::Reader& reader, const std::string& text, const QueryOptions& options = {});

  const std::vector<std::string>& columns() const { return columns_; }
  bool next();
  // Valid until the next row.
  Value operator[](std::size_t column) const;

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  Sandbox sandbox_;
  std::unique_ptr<sqlite3_stmt, Finalize> prepared_;
  std::vector<std::string> columns_;
};

}  // namespace tickline::sql
