#include "runtime/remote/connection.h"

#include <string.h>

#include "runtime/groups.h"
#include "runtime/http/link.h"
#include "runtime/process.h"
#include "runtime/remote/outbox.h"
#include "runtime/remote/probes.h"

static const int64_t kFirstRetryNs = 100000000;
static const int64_t kLongestRetryNs = 5000000000;
// A program with nothing to send connects too, so that its groups can be switched on.
static const int64_t kLongestIdleRetryNs = 60000000000;
static const int64_t kRetryAfterRefusalNs = 60000000000;
static const int64_t kConnectTimeoutNs = 5000000000;
static const int64_t kSilenceTimeoutNs = 30000000000;
enum { kMaxReadsPerRound = 16, kMaxRefusalBytes = 200 };

typedef enum State { kClosed, kLookingUp, kConnecting, kOpen, kWelcome } State;

static struct Connection {
  State state;
  TlDescriptor socket;
  TlAddresses addresses;
  int next_address;
  uint64_t part_count;
  int64_t retry_ns;  // The pause after the next failure.
  int64_t next_attempt_ns;
  int64_t next_idle_attempt_ns;  // While there is nothing to send.
  int64_t heard_ns;              // Or when nothing was last awaited.
  bool has_failed;
  bool is_blocked;
  bool was_refused;
  size_t input_bytes;
} connection;
static uint8_t input[kTlMaxPacketBytes];
static TlStreamPart part;

static void fail(int64_t now_ns) {
  tl_rt_close_descriptor(&connection.socket);
  tl_rt_start_probes();
  connection.state = kClosed;
  connection.has_failed = true;
  connection.next_attempt_ns =
      now_ns + (connection.retry_ns < kLongestRetryNs ? connection.retry_ns : kLongestRetryNs);
  connection.next_idle_attempt_ns = now_ns + connection.retry_ns;
  connection.retry_ns *= 2;
  if (connection.retry_ns > kLongestIdleRetryNs) connection.retry_ns = kLongestIdleRetryNs;
}

static void try_next_address(int64_t now_ns) {
  while (connection.next_address < connection.addresses.count) {
    tl_rt_close_descriptor(&connection.socket);
    const TlAddress* address = &connection.addresses.list[connection.next_address++];
    if (!tl_rt_begin_connecting(&connection.socket, address)) continue;
    connection.state = kConnecting;
    connection.heard_ns = now_ns;
    return;
  }
  fail(now_ns);
}

static void begin_attempt(int64_t now_ns) {
  const TlRemoteSettings* settings = &tl_rt_process.settings.remote;
  const TlAddresses addresses = tl_rt_literal_addresses(settings->host, settings->port);
  connection.state = kLookingUp;
  if (addresses.count != 0) tl_rt_connection_take_addresses(&addresses, now_ns);
}

static void finish_connecting(int64_t now_ns) {
  const TlIoResult result = tl_rt_finish_connecting(&connection.socket);
  if (result == kTlIoBusy && now_ns - connection.heard_ns < kConnectTimeoutNs) return;
  if (result != kTlIoDone) return try_next_address(now_ns);
  connection.state = kOpen;
  connection.input_bytes = 0;
  tl_rt_begin_part(&part, connection.part_count++, tl_rt_process.settings.remote.token);
}

static void take_refusal(TlPacketReader packet, int64_t now_ns) {
  size_t bytes;
  const char* text = tl_rt_take_text(&packet, &bytes);
  char reason[kMaxRefusalBytes + 1] = "";
  for (size_t at = 0; at < bytes && at < kMaxRefusalBytes; ++at)
    reason[at] = (char)(text[at] >= ' ' && text[at] <= '~' ? text[at] : '?');
  if (!connection.was_refused) tl_rt_complain("the recorder refused this program", reason);
  connection.was_refused = true;
  fail(now_ns);
  connection.next_attempt_ns = connection.next_idle_attempt_ns = now_ns + kRetryAfterRefusalNs;
}

static void take_group_rules(TlPacketReader packet) {
  size_t bytes;
  const char* rules = tl_rt_take_text(&packet, &bytes);
  const uint64_t old_bytes = tl_rt_take_number(&packet);
  if (memchr(rules, 0, bytes) == NULL) tl_rt_replace_group_rules(rules, bytes, (size_t)old_bytes);
}

static void take_packet(const uint8_t* start, int64_t now_ns, int64_t read_ns) {
  TlPacketReader packet = tl_rt_read_packet(start);
  switch (start[0]) {
    case kTlPacketWelcome:
      connection.state = kWelcome;
      connection.has_failed = connection.was_refused = false;
      tl_rt_probe_recorder(tl_rt_take_number(&packet));
      break;
    case kTlPacketRefusal:
      take_refusal(packet, now_ns);
      break;
    case kTlPacketAcknowledgement:
      tl_rt_outbox_release(tl_rt_take_number(&packet), part.position);
      connection.retry_ns = kFirstRetryNs;
      tl_rt_probe_after_traffic(&part, now_ns);
      break;
    case kTlPacketProbeAnswer:
      tl_rt_take_probe_answer(&part, packet, read_ns);
      break;
    case kTlPacketGroupRules:
      take_group_rules(packet);
      break;
    default:
      break;
  }
}

static void take_input(int64_t now_ns) {
  const int64_t read_ns = tl_rt_monotonic_ns();
  size_t at = 0;
  while (connection.state >= kOpen && connection.input_bytes - at >= kTlPacketHeadBytes &&
         connection.input_bytes - at >= tl_rt_packet_bytes(input + at)) {
    if (!tl_rt_packet_is_sound(input + at)) return fail(now_ns);
    connection.heard_ns = now_ns;
    take_packet(input + at, now_ns, read_ns);
    at += tl_rt_packet_bytes(input + at);
  }
  connection.input_bytes -= at;
  memmove(input, input + at, connection.input_bytes);
}

static void send_part(int64_t now_ns) {
  const uint8_t* bytes;
  for (size_t count; (count = tl_rt_part_next(&part, &bytes)) != 0;) {
    const TlIoResult result = tl_rt_send(&connection.socket, bytes, &count);
    if (result != kTlIoDone) {
      connection.is_blocked = result == kTlIoBusy;
      if (connection.is_blocked) return;
      tl_rt_connection_receive(now_ns);  // A refusal may have come before the reset.
      if (connection.state != kClosed) fail(now_ns);
      return;
    }
    tl_rt_part_sent(&part, count);
  }
}

void tl_rt_start_connection(void) {
  connection = (struct Connection){.retry_ns = kFirstRetryNs};
  tl_rt_start_probes();
}

void tl_rt_forget_connection(void) {
  tl_rt_close_descriptor(&connection.socket);
}

void tl_rt_connection_receive(int64_t now_ns) {
  if (connection.state < kConnecting) return;
  if (!tl_rt_descriptor_is_ours(&connection.socket)) return fail(now_ns);
  if (connection.state == kConnecting) return;
  if (part.position == tl_rt_outbox_head() && !connection.is_blocked) connection.heard_ns = now_ns;
  for (int reads = 0; reads < kMaxReadsPerRound && connection.state >= kOpen; ++reads) {
    size_t bytes = sizeof input - connection.input_bytes;
    const TlIoResult result =
        tl_rt_receive(&connection.socket, input + connection.input_bytes, &bytes);
    if (result == kTlIoBusy) break;
    if (result == kTlIoFailed) return fail(now_ns);
    connection.input_bytes += bytes;
    take_input(now_ns);
    if (tl_rt_awaits_probe(UINT32_MAX)) break;  // It has its time, so it must go now.
  }
  if (connection.state >= kOpen && now_ns - connection.heard_ns > kSilenceTimeoutNs) fail(now_ns);
}

void tl_rt_connection_send(int64_t now_ns, bool is_urgent) {
  connection.is_blocked = false;
  const bool lets_radio_sleep = !is_urgent && tl_rt_link_is_idle() && !tl_rt_outbox_is_half_full();
  const int64_t due_ns =
      tl_rt_outbox_held_bytes() != 0 ? connection.next_attempt_ns : connection.next_idle_attempt_ns;
  if (connection.state == kClosed && !lets_radio_sleep && now_ns >= due_ns) begin_attempt(now_ns);
  if (connection.state == kConnecting) finish_connecting(now_ns);
  if (connection.state >= kOpen && !lets_radio_sleep) send_part(now_ns);
}

void tl_rt_connection_hurry(void) {
  if (!connection.was_refused) connection.next_attempt_ns = 0;
}

bool tl_rt_connection_needs_addresses(void) {
  return connection.state == kLookingUp;
}

void tl_rt_connection_take_addresses(const TlAddresses* addresses, int64_t now_ns) {
  connection.addresses = *addresses;
  connection.next_address = 0;
  try_next_address(now_ns);
}

bool tl_rt_connection_is_down(void) {
  return connection.state == kClosed && connection.has_failed;
}

bool tl_rt_connection_is_away(void) {
  return connection.state < kOpen && connection.has_failed;
}

bool tl_rt_connection_is_welcome(void) {
  return connection.state == kWelcome;
}

TlSocketWait tl_rt_connection_wait(void) {
  return (TlSocketWait){connection.socket,
                        connection.state == kConnecting || connection.is_blocked};
}
