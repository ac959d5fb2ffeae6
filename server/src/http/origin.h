/// Protects POST /command against cross-site request forgery and DNS rebinding.
#pragma once

/// Each is null if it was not sent.
typedef struct origin_headers {
    const char *host, *origin, *sec_fetch_site;
} origin_headers;

/// Returns the reason to reject a command with these headers, or null.
const char *origin_get_rejection(origin_headers headers, bool needs_credentials);
