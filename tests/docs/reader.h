// What the manual's snippets take for granted: the reader's own code. See check_snippets.py.

#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>

#ifndef __cplusplus

extern jmp_buf on_error;
extern pthread_mutex_t m;
extern void* session;
int send_to_server(void* user, const char* path);

#if defined(PAGE_RING)
void upload(const char* path, void* user);
#elif defined(PAGE_HTTP_TRACING)
extern CURL* easy;
extern struct curl_slist* headers;
void hand_the_reply_on(void);
#elif defined(PAGE_TRACKING)
extern struct Job {
  tl_context context;
  sem_t done;
} * job;
extern struct Fiber { tl_fiber tracked; } * fiber, *from, *to;
void decode(struct Job* decoded);
#endif

#else

#include <vector>

struct Mesh {
  const char* file;
};
struct World {
  std::vector<Mesh> meshes;
  std::vector<int> entities, contacts;
  bool is_running() const;
};
void draw(const Mesh& mesh);
extern int64_t start_ns, end_ns, time_ns, latency_ns;
extern uint64_t id, size_bytes;

#if defined(PAGE_CYCLES)
struct Reverb {
  void process(float* samples, int frames);
  void render(float* samples, int frames);
  uint32_t sample_rate_hz_;
};
#elif defined(PAGE_DEADLINES)
using namespace std::chrono_literals;
struct Request {};
struct Response {};
extern size_t expected_bytes;
Response best_answer_within(std::chrono::nanoseconds time);
#elif defined(PAGE_FLIGHT)
extern bool desynchronised;
void load_everything();
#elif defined(PAGE_GROUPS)
void draw_line(const char* name, double mean, double max);
#elif defined(PAGE_HTTP_TRACING)
extern httplib::Server server;
extern httplib::Client client;
extern httplib::Request request;
void handler(const httplib::Request& asked, httplib::Response& answer);
#elif defined(PAGE_RESOURCES)
extern struct Arena {
  void* allocate(size_t bytes);
  void free(void* block);
} arena;
extern size_t size;
extern uint64_t gpu_ticks, start_ticks, end_ticks;
extern double ns_per_tick;
#elif defined(PAGE_TRACKING)
#include <coroutine>
using Query = std::vector<int>;
struct Results {};
Results rank(const Query& query);
void draw(const Results& results);
extern struct Queue { void post(std::function<void()> job); } pool, ui;
struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void return_void();
    void unhandled_exception();
  };
};
struct Reading : std::suspend_always {
  std::vector<char> await_resume();
};
Reading read_file();
#endif

#endif
