// The part of the program in C.

#include <stdio.h>

#define TracyFile "a file of its choice"
#include "TracyC.h"

static TracyCZoneCtx begin_elsewhere(void) {
  TracyCZoneNC(zone, "elsewhere", 0xff, 1);
  return zone;
}

void c_zones(void) {
  TracyCSetThreadName("in C");
  TracyCZone(outer, 1);
  TracyCZoneName(outer, "label, cut", 5);
  TracyCZoneText(outer, "text, cut", 4);
  TracyCZoneValue(outer, 42);
  TracyCZoneTextF(outer, "%x", 255U);
  TracyCZoneColor(outer, 0xff);

  TracyCZoneN(skipped, "skipped", 0);
  TracyCZoneText(skipped, "lost", 4);
  TracyCZoneEnd(skipped);

  const TracyCZoneCtx copy = begin_elsewhere();
  (void)copy;
  TracyCZoneNameF(copy, "copy %d", 1);
  TracyCZoneNS(deep, "deep", 8, 1) TracyCZoneEnd(deep) TracyCZoneEnd(copy);
  TracyCZoneEnd(outer);
  printf("%d %d\n", TracyCIsConnected, TracyCIsStarted);
}

void c_series(void) {
  for (int at = 0; at < 3; ++at) {
    TracyCFrameMark;
    TracyCFrameMarkNamed("physics");
    TracyCFrameMarkStart("audio");
    TracyCFrameMarkEnd("audio");
  }
  TracyCPlotConfig("memory", TracyPlotFormatMemory, 0, 1, 0);
  TracyCPlotI("memory", INT64_MAX);
  TracyCPlot("real", 0.1);
  TracyCPlotF("float", 0.25);
  TracyCMessage("sized, cut", 5);
  TracyCMessageL("100%s");
  TracyCMessageLCS("deep", 0xff, 8);
  TracyCAppInfo("build 7", 7);
}

void c_plot_what_cpp_configured(void) {
  TracyCPlotI("memory", 5);
}

void c_locks(void) {
#ifdef TRACY_ENABLE
  TracyCLockCtx queue;
  TracyCSharedLockCtx table;
#endif
  TracyCLockAnnounce(queue);
  TracyCLockBeforeLock(queue);
  TracyCLockAfterLock(queue);
  TracyCLockMark(queue);
  TracyCLockAfterUnlock(queue);
  TracyCLockCustomName(queue, "jobs, cut", 4);
  TracyCLockBeforeLock(queue);
  TracyCLockAfterTryLock(queue, 0);
  TracyCLockAfterTryLock(queue, 1);
  TracyCLockTerminate(queue);

  TracyCSharedLockAnnounce(table);
  TracyCSharedLockBeforeSharedLock(table);
  TracyCSharedLockAfterSharedLock(table);
  TracyCSharedLockAfterSharedUnlock(table);
  TracyCSharedLockAfterTryLock(table, 1);
  TracyCSharedLockAfterUnlock(table);
  TracyCSharedLockTerminate(table);
}

void c_memory(void) {
  static char blocks[2];
  (void)blocks;
  TracyCAlloc(&blocks[0], 100);
  TracyCSecureAllocS(&blocks[1], 20, 8);
  TracyCAllocN(&blocks[0], 7, "gpu");
  TracyCAllocNS(&blocks[1], 2, 8, "gpu");
  TracyCFreeS(&blocks[0], 8);
  TracyCSecureFree(&blocks[1]);
  TracyCFreeN(&blocks[1], "gpu");
}

void c_finish_job(const char* fiber, TracyCZoneCtx zone) {
  (void)fiber, (void)zone;
  TracyCFiberEnter(fiber);
  TracyCZoneN(resumed, "resumed", 1);
  TracyCZoneEnd(resumed);
  TracyCZoneEnd(zone);
  TracyCFiberLeave;
}
