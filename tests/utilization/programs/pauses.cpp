// Two threads live through one pause of each form. With an argument it dies in a last one.

#include <unistd.h>

#include <latch>
#include <thread>
#include <tickline/tickline.hpp>

extern "C" void assist_in_c(void (*work)());
extern "C" void stop_the_world_in_c(void (*work)());

namespace {

void work() {
  usleep(1000);
}

}  // namespace

int main(int argc, char** /*argv*/) {
  TL_THREAD("main");
  TL_ZONE("run");
  std::latch started(1);
  std::latch done(1);
  std::thread worker([&] {
    TL_THREAD("worker");
    TL_ZONE("wait");
    started.count_down();
    done.wait();
  });
  started.wait();
  {
    TL_PAUSE("minor");
    work();
  }
  {
    TL_PAUSE_AS("major", TL_PAUSE_STOP, TL_SCOPE_PROCESS);
    work();
  }
  {
    TL_PAUSE_AS("sweep", TL_PAUSE_SWEEP, TL_SCOPE_THREAD);
    work();
  }
  assist_in_c(work);
  stop_the_world_in_c(work);
  done.count_down();
  worker.join();
  if (argc > 1) {
    TL_PAUSE("endless");
    _exit(0);
  }
}
