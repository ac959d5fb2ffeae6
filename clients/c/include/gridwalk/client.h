/// A small client: one TCP or TLS connection that pipelines the messages of gridwalk.proto.
///
/// One thread at a time may use a client. When a call fails, `gw_client_error` gives the cause and
/// the connection is closed; `gw_client_connect` opens another. An Error from the server is an
/// ordinary response, not a failure of the call.
#pragma once

#include <gridwalk/base.h>
#include <gridwalk/frame.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gw_client gw_client;

/// A field left at zero means its default. The strings are copied.
typedef struct gw_client_def {
    const char *address; ///< HOST, HOST:PORT or [IPV6]:PORT. Default GW_DEFAULT_ADDRESS.
    const char *token;
    uint32_t timeout_ms; ///< The longest wait without progress. Default 30 s.

    /// Uses TLS, and verifies the server's certificate and name. Each field below implies it.
    /// The files are PEM, and are read each time that the client connects.
    bool tls;
    const char *ca_file;     ///< The trusted certificates. Default: the system's.
    const char *cert_file;   ///< The client's certificate chain, for a server that requires one.
    const char *key_file;    ///< The private key of `cert_file`. Default: `cert_file` contains it.
    const char *server_name; ///< The name or IP address to verify. Default: the host of `address`.
} gw_client_def;

/// Does no I/O. Returns null if out of memory.
GW_NODISCARD gw_client *gw_client_create(const gw_client_def *def);

/// Accepts null.
void gw_client_destroy(gw_client *client);

/// Opens a connection and presents the token, if there is one. Discards any requests in flight.
GW_NODISCARD bool gw_client_connect(gw_client *client);

bool gw_client_is_connected(const gw_client *client);

/// Returns the message of the last failure.
const char *gw_client_error(const gw_client *client);

/// Returns the server's error code if the last failure was a rejected Hello, and otherwise 0.
Gridwalk__V1__Status gw_client_refusal(const gw_client *client);

/// Queues a copy of `request`, which is written when a response is requested. The result may be
/// ignored: after a failure, the next receive fails too.
bool gw_client_send(gw_client *client, const Gridwalk__V1__Request *request);

/// Writes the queue while it waits for the next response, which is valid until the one after.
const Gridwalk__V1__Response *gw_client_receive(gw_client *client);

/// Sends and receives. No other request may be in flight.
const Gridwalk__V1__Response *gw_client_call(gw_client *client,
                                             const Gridwalk__V1__Request *request);

/// Calls Hello. A `boot_id` that differs from the last connection's means that the scenes are gone.
const Gridwalk__V1__Welcome *gw_client_hello(gw_client *client);

// For event loops. None of these blocks.

/// Returns the descriptor to poll: for reading, and for writing while `gw_client_has_unwritten`.
int gw_client_socket(const gw_client *client);

bool gw_client_has_unwritten(const gw_client *client);

/// As `gw_client_send`, for a request that `gw_frame_pack` has packed.
bool gw_client_send_frame(gw_client *client, const uint8_t *frame, size_t size);

/// Writes as much of the queue as the socket accepts. The next read reports a lost connection.
void gw_client_write(gw_client *client);

/// Reads what the socket has. Call it only after `gw_client_next_message` has returned false.
GW_NODISCARD bool gw_client_read(gw_client *client);

/// Dequeues the next complete response, which is valid until the next read. Returns false if there
/// is none yet, or if the connection has failed.
GW_NODISCARD bool gw_client_next_message(gw_client *client, ProtobufCBinaryData *message);

/// The result is valid until the next response is decoded or received.
const Gridwalk__V1__Response *gw_client_decode(gw_client *client, ProtobufCBinaryData message);

#ifdef __cplusplus
}
#endif
