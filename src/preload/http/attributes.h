// What the step of a request says of it. Its query, headers and body are left out unless asked for.

#pragma once

#include "preload/core/start.h"
#include "preload/http/target.h"

GROUP(AutoHttp, "Auto HTTP");

enum { kStoredBodyBytes = 2048 };

void describe_request(const tl_step* step, Piece method, const Target* target);
void describe_header(const tl_step* step, const char* line);
void describe_body(const tl_step* step, Piece body);
