#include "request/token.h"

#include <openssl/crypto.h>
#include <string.h>

bool token_compute_digest(const char *token, token_digest *digest)
{
    return SHA256((const uint8_t *)token, strlen(token), digest->bytes) != nullptr;
}

bool token_matches(const char *token, const token_digest *expected)
{
    token_digest digest;
    return token_compute_digest(token, &digest) &&
           CRYPTO_memcmp(&digest, expected, sizeof digest) == 0;
}
