/// The server's TLS certificate, key and client authority, which can be reloaded while serving.
#pragma once

#include "base/settings.h"

#include <openssl/types.h>
#include <pthread.h>

typedef struct tls_context {
    const char *certificate_path, *key_path;
    const char *client_ca_path; ///< Null if clients need no certificate.
    pthread_mutex_t mutex;
    SSL_CTX *current;
} tls_context;

/// Loads the files that `config` names. Logs the cause and returns false if it cannot.
[[nodiscard]] bool tls_context_init(tls_context *self, const settings *config);

/// Accepts a zeroed context. Sessions may outlive it.
void tls_context_destroy(tls_context *self);

/// Reads the files again, for new connections. On failure, logs the cause, keeps the previous
/// certificates and returns false. Thread-safe.
[[nodiscard]] bool tls_context_reload(tls_context *self);

/// Returns a new OpenSSL connection, or null if allocation fails. Thread-safe.
[[nodiscard]] SSL *tls_context_create_ssl(tls_context *self);
