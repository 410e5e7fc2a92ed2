// For programs that include it without its folder.

#include "tracy/Tracy.hpp"
