#pragma once

#include <string>

#include "model/error.hpp"

namespace tickline::store {

// Stored bytes that make no sense. Decoders do not know the file, so the Reader adds its name.
class Damage : public Error {
 public:
  using Error::Error;
};

inline void expect_intact(bool holds, const char* otherwise) {
  if (!holds) [[unlikely]]
    throw Damage(otherwise);
}

}  // namespace tickline::store
