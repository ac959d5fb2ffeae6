/// The TLS layer of one connection. It reads from the socket, but appends what it would write to a
/// queue, so that one system call sends many records and none raises SIGPIPE.
#pragma once

#include "byte_queue.h"

#include <gridwalk/client.h>

#include <openssl/ssl.h>

/// All zeros is inactive. It must not be moved while it is active.
typedef struct gw_tls {
    SSL *session;
    BIO_METHOD *bio_method;
    int socket;
    gw_byte_queue *ciphertext;
    char error[384]; ///< The cause of the last failure.
} gw_tls;

typedef enum gw_tls_result {
    GW_TLS_OK,
    GW_TLS_NEEDS_INPUT, ///< Write the ciphertext, and call again when the socket is readable.
    GW_TLS_CLOSED,
    GW_TLS_FAILED,
} gw_tls_result;

/// Loads the files of `def`. `host` is verified unless `def->server_name` is set. The caller calls
/// `gw_tls_destroy`, also after a failure.
[[nodiscard]] bool gw_tls_init(gw_tls *tls, const gw_client_def *def, const char *host, int socket,
                               gw_byte_queue *ciphertext);

void gw_tls_destroy(gw_tls *tls);

[[nodiscard]] gw_tls_result gw_tls_continue_handshake(gw_tls *tls);

/// Encrypts all of `plaintext` into the ciphertext queue, and clears it.
[[nodiscard]] bool gw_tls_encrypt(gw_tls *tls, gw_byte_queue *plaintext);

/// Reads the socket and appends every complete record to `plaintext`, because polling the socket
/// would not report a record that stayed in OpenSSL's buffer.
[[nodiscard]] gw_tls_result gw_tls_read(gw_tls *tls, gw_byte_queue *plaintext);
