#include "http/origin.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool is_same_origin(const char *origin, const char *host)
{
    const char *authority = strstr(origin, "://");
    return authority && host && strcasecmp(authority + strlen("://"), host) == 0;
}

/// Returns true if `host` is not a name that a third party's DNS server can resolve.
static bool is_literal_host(const char *host)
{
    bool is_ipv6 = host[0] == '[';
    const char *start = is_ipv6 ? host + 1 : host;
    char name[INET6_ADDRSTRLEN + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, is_ipv6 ? "]" : ":"), start);
    struct in6_addr address;
    return strcasecmp(name, "localhost") == 0 ||
           inet_pton(is_ipv6 ? AF_INET6 : AF_INET, name, &address) == 1;
}

const char *origin_get_rejection(origin_headers headers, bool needs_credentials)
{
    if ((headers.origin && !is_same_origin(headers.origin, headers.host)) ||
        (headers.sec_fetch_site && strcmp(headers.sec_fetch_site, "same-origin") != 0))
        return "a page from another site may not send commands";
    // A site can point its own name at this machine, and is then the same origin (DNS rebinding).
    // It has neither the token nor, under its own name, a client certificate.
    if (!needs_credentials && headers.host && !is_literal_host(headers.host))
        return "a server with no token takes commands only by its IP address or as localhost";
    return nullptr;
}
