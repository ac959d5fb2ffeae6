/// Verifies the token that a client presents.
#pragma once

#include <openssl/sha.h>
#include <stdint.h>

/// Digests have one length, so comparing them reveals neither a token's bytes nor its length.
typedef struct token_digest {
    uint8_t bytes[SHA256_DIGEST_LENGTH];
} token_digest;

/// Returns false if OpenSSL fails.
[[nodiscard]] bool token_compute_digest(const char *token, token_digest *digest);

/// Compares in constant time.
[[nodiscard]] bool token_matches(const char *token, const token_digest *expected);
