// The two sides of a request, for integrations/httplib.hpp. Each ends its step however its scope is
// left.

#ifndef TICKLINE_DETAIL_HTTPLIB_STEPS_HPP
#define TICKLINE_DETAIL_HTTPLIB_STEPS_HPP

namespace tickline::http::detail {

// Several lines of one name are one list. Two traceparents so become a malformed one, as W3C wants.
inline std::string joined(const httplib::Headers& headers, const char* name) {
  std::string values;
  for (auto [line, end] = headers.equal_range(name); line != end; ++line) {
    values.append(values.empty() ? "" : ",").append(line->second);
  }
  return values;
}

inline void replace(httplib::Headers& headers, const char* name, const char* value) {
  headers.erase(name);
  if (*value != '\0') headers.emplace(name, value);
}

// One thread answers all the requests of a connection.
inline int64_t& bytes_sent_to(const httplib::Request& request) {
  thread_local std::string address;
  thread_local int port = 0;
  thread_local int64_t sent_bytes = 0;
  if (port != request.remote_port || address != request.remote_addr) {
    address = request.remote_addr;
    port = request.remote_port;
    sent_bytes = 0;
  }
  return sent_bytes;
}

class Serving {
 public:
  Serving(const char* name, const httplib::Request& request, httplib::Response& response)
      : response_(response), connection_bytes_(bytes_sent_to(request)) {
    tl_serve_begin(&serve_, name, joined(request.headers, "traceparent").c_str(),
                   joined(request.headers, "tracestate").c_str(), connection_bytes_);
    // The server's own request is not const.
    replace(const_cast<httplib::Request&>(request).headers, "tracestate", serve_.tracestate);
  }
  Serving(const Serving&) = delete;
  Serving& operator=(const Serving&) = delete;

  ~Serving() {
    const auto body_bytes = static_cast<int64_t>(response_.body.empty() ? response_.content_length_
                                                                        : response_.body.size());
    connection_bytes_ += body_bytes;
    const int status = response_.status < 0 ? 200 : response_.status;
    tl_serve_end(&serve_, has_returned ? status : 500, body_bytes);
    replace(response_.headers, TL_CLOCK_HEADER, serve_.clock_header);
  }

  bool has_returned = false;

 private:
  httplib::Response& response_;
  int64_t& connection_bytes_;
  tl_serve serve_;
};

// Not every version tells a client's host.
inline std::string server_of(const httplib::Client& client) {
  return std::to_string(reinterpret_cast<uintptr_t>(&client));
}

class Requesting {
 public:
  Requesting(const char* name, const httplib::Client& client, httplib::Request& request) {
    tl_request_begin(&request_, name);
    tl_request_sending(&request_, server_of(client).c_str());
    replace(request.headers, "traceparent", request_.traceparent);
    replace(request.headers, "tracestate", request_.tracestate);
  }
  Requesting(const Requesting&) = delete;
  Requesting& operator=(const Requesting&) = delete;
  ~Requesting() { tl_request_end(&request_, &reply_); }

  void end(const httplib::Result& result) {
    if (result) {
      text_ = result->get_header_value(TL_CLOCK_HEADER);
      reply_.clock_header = text_.c_str();
      reply_.status = result->status;
      reply_.body_bytes = static_cast<int64_t>(result->body.size());
    } else {
      text_ = httplib::to_string(result.error());
      reply_.error = text_.c_str();
    }
  }

 private:
  tl_request request_;
  tl_reply reply_{};
  std::string text_;
};

}  // namespace tickline::http::detail

#endif
