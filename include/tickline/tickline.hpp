// Tickline's instrumentation for C++17 and later: all of <tickline/tickline.h>, which describes
// the macros. In C++ their names may also be a std::string, a std::string_view, or anything else
// with data() and size(). mutex.hpp adds locks that record their use.

#ifndef TICKLINE_TICKLINE_HPP
#define TICKLINE_TICKLINE_HPP

#include "mutex.hpp"
#include "tickline.h"

#endif
