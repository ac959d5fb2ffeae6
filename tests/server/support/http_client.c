#include "http_client.h"

#include <string.h>
#include <sys/socket.h>

const char *http_exchange(test_client *client, const char *target, const char *headers,
                          const char *body)
{
    static char text[2 << 20];
    int length = snprintf(text, sizeof text,
                          "%s HTTP/1.1\r\n%sConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
                          target, headers, strlen(body), body);
    if (client->ssl)
        client_write(client, text, (size_t)length);
    else // A rejected connection may be closed already.
        send(client->socket, text, (size_t)length, MSG_NOSIGNAL);
    text[client_read(client, text, sizeof text - 1)] = '\0';
    client_close(client);
    return text;
}
