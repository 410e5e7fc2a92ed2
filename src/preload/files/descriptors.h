// What each descriptor is. Not every close can be seen, so an answer is checked again with fstat
// when it is older than a tick of the coarse clock.

#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum DescriptorKind {
  kUnchecked,
  kFile,
  kNewSocket,  // Its first bytes will tell whether it brings HTTP requests.
  kHttpSocket,
  kOtherDescriptor,
} DescriptorKind;

typedef struct Connection Connection;

typedef struct Descriptor {
  DescriptorKind kind;
  int64_t checked_ns;
  uint64_t device;
  uint64_t inode;
  Connection* connection;  // It stays for the next socket with this number.
  char path[216];          // Of a file. A longer one loses its start.
} Descriptor;

// Null if it is not open. Entries are never freed.
Descriptor* describe(int fd);
// Just before it is closed or replaced.
void forget_descriptor(int fd);
