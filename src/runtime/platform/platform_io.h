// The sockets and files that the runtime needs from an operating system. Only the sender's work
// calls these, which cannot be cancelled. Paths are UTF-8.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum TlIoResult { kTlIoDone, kTlIoBusy, kTlIoFailed } TlIoResult;

// Why this thread's last call has failed.
const char* tl_rt_io_failure(void);

// A socket, file or folder. The program may close it behind the runtime's back, and open its own
// under the same number. All zeros is none.
typedef struct TlDescriptor {
  intptr_t number;
  uint64_t device;
  uint64_t inode;
} TlDescriptor;

// Whether there is one, and it still is what it was.
bool tl_rt_descriptor_is_ours(const TlDescriptor* descriptor);
void tl_rt_close_descriptor(TlDescriptor* descriptor);

enum { kTlMaxAddresses = 4 };

typedef struct TlAddress {
  size_t size_bytes;
  uint64_t system_form[4];
} TlAddress;

typedef struct TlAddresses {
  int count;
  TlAddress list[kTlMaxAddresses];
} TlAddresses;

// Needs no name server. It finds none if the host is a name other than "localhost".
TlAddresses tl_rt_literal_addresses(const char* host, uint16_t port);
// May take seconds.
TlAddresses tl_rt_look_up_addresses(const char* host, uint16_t port);

// TCP, and none of these four waits.
bool tl_rt_begin_connecting(TlDescriptor* socket, const TlAddress* address);
TlIoResult tl_rt_finish_connecting(const TlDescriptor* socket);
// These two change `*count` to the number of bytes that they moved. The peer's end is a failure.
TlIoResult tl_rt_send(const TlDescriptor* socket, const uint8_t* bytes, size_t* count);
TlIoResult tl_rt_receive(const TlDescriptor* socket, uint8_t* bytes, size_t* count);

typedef struct TlSocketWait {
  TlDescriptor socket;  // With none, the wait is a sleep.
  bool wants_to_write;  // Besides reading.
} TlSocketWait;

void tl_rt_wait_for_socket(TlSocketWait wait, int timeout_ms);

// Makes the folder if need be, and locks it against other processes. Busy if another has it.
TlIoResult tl_rt_lock_folder(TlDescriptor* folder, const char* path);
// Also closes it. Does nothing if there is none.
void tl_rt_unlock_folder(TlDescriptor* folder);
// Returns false if it cannot be read, or as soon as `visit` does.
bool tl_rt_list_folder(const TlDescriptor* folder, bool (*visit)(const char* name, void* user),
                       void* user);

typedef struct TlFileFacts {
  int64_t written_ns;  // Unix time.
  uint64_t size_bytes;
} TlFileFacts;

// Returns false unless it is a plain file, and no link.
bool tl_rt_describe_file(const TlDescriptor* folder, const char* name, TlFileFacts* facts);
bool tl_rt_path_exists(const char* path);
// Unlike the others, it is for any thread. Null, with errno set, if it fails.
FILE* tl_rt_open_to_read(const char* path);
// Fails if it exists. It has a writer until it is closed or its process dies, and can be renamed
// and removed meanwhile.
bool tl_rt_create_file(const TlDescriptor* folder, const char* name, TlDescriptor* file);
// Also true if that cannot be told.
bool tl_rt_file_has_writer(const TlDescriptor* folder, const char* name);
// All or nothing, so that the file stays sound when the disk is full.
bool tl_rt_append(const TlDescriptor* file, uint64_t file_bytes, const uint8_t* bytes,
                  size_t count);
bool tl_rt_rename_file(const TlDescriptor* folder, const char* name, const char* new_name);
// Also true if it is gone already.
bool tl_rt_remove_file(const TlDescriptor* folder, const char* name);
