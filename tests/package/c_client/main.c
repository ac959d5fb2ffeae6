// c_client ADDRESS prints the server's version, through the installed C client.
#include <gridwalk/client.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    gw_client *client = gw_client_create(&(gw_client_def){.address = argv[argc - 1]});
    const Gridwalk__V1__Welcome *welcome =
        client && gw_client_connect(client) ? gw_client_hello(client) : nullptr;
    if (welcome)
        puts(welcome->version);
    gw_client_destroy(client);
    return !welcome;
}
