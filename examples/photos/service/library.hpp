#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>
#include <vector>

#include "../common/photo.hpp"

namespace photos {

inline constexpr int kPhotoCount = 4000;  // Their ids start at 0.

// A connection to the database of photos, for one thread at a time. Failures throw.
class Library {
 public:
  // Fills the database if it is new.
  explicit Library(const std::string& path);

  // Lowers distances[id] where the photo with that id is nearer to this one.
  void compare(const Thumbnail& photo, std::vector<int>& distances);
  void append_result(int id, std::string& response);

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

  void fill();
  void check(int code) const;
  Statement prepare(const char* sql) const;

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, sqlite3_close};
  Statement compare_{nullptr, sqlite3_finalize};
  Statement find_{nullptr, sqlite3_finalize};
};

}  // namespace photos
