/// Certificates, and the client's side of TLS.
#pragma once

#include "fixture.h"

/// Runs docker/make-certificates.sh for `subdirectory` of the fixture's temporary directory.
void create_certificates(fixture *self, const char *subdirectory);

typedef struct tls_options {
    const char *authority;   ///< The subdirectory whose ca.pem must have signed the server's.
    const char *certificate; ///< The subdirectory whose client.pem to present, or null.
    int max_version;         ///< Default: the highest.
} tls_options;

/// Reconnects `client` to `port` and performs a handshake that verifies the host name "localhost".
/// Returns false if the handshake fails.
bool tls_connect(fixture *self, test_client *client, int port, tls_options options);
