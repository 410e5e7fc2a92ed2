#pragma once

#include "preload/core/call.h"
#include "preload/files/descriptors.h"

typedef enum FileAccess { kFileRead, kFileWrite, kFileSync } FileAccess;

// It does nothing unless the descriptor, which may be null, is a file's.
void begin_file_access(Call* call, const Descriptor* descriptor, FileAccess access);
