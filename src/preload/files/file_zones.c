#include "preload/files/file_zones.h"

GROUP(AutoFiles, "Auto files");

void begin_file_access(Call* call, const Descriptor* descriptor, FileAccess access) {
  static const char* const kStepNames[] = {"file read", "file write", "file sync"};
  if (descriptor == NULL || descriptor->kind != kFile || !RECORDS(AutoFiles)) return;
  add_step(call, kStepNames[access], TL_CATEGORY_DISK, 0);
  if (call->step.id != 0)
    tl_impl_describe_step(&call->step, "file.path", tl_impl_name_of(descriptor->path));
  if (access == kFileRead) {
    BEGIN_ZONEF(*call, AutoFiles, TL_TRAIT_STALL, "(files)read %s", descriptor->path);
  } else if (access == kFileWrite) {
    BEGIN_ZONEF(*call, AutoFiles, TL_TRAIT_STALL, "(files)write %s", descriptor->path);
  } else {
    BEGIN_ZONEF(*call, AutoFiles, TL_TRAIT_STALL, "(files)sync %s", descriptor->path);
  }
}
