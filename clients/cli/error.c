#include "error.h"

#include <gridwalk/reply.h>

bool set_memory_error(cli_error *error)
{
    return SET_ERROR(error, "OUT_OF_MEMORY", "out of memory");
}

bool set_client_error(cli_error *error, const gw_client *client)
{
    int code = (int)gw_client_refusal(client);
    return SET_ERROR(error, code ? gw_get_status_name(code) : NO_SERVER, "%s",
                     gw_client_error(client));
}

bool set_malformed_error(cli_error *error)
{
    return SET_ERROR(error, "MALFORMED", "the server's response does not match the request");
}

const Gridwalk__V1__Response *expect_body(const gw_client *client,
                                          const Gridwalk__V1__Response *response,
                                          Gridwalk__V1__Response__BodyCase expected,
                                          cli_error *error)
{
    if (!response)
        set_client_error(error, client);
    else if (response->body_case == expected)
        return response;
    else if (response->body_case == GRIDWALK__V1__RESPONSE__BODY_ERROR)
        SET_ERROR(error, gw_get_status_name((int)response->error->code), "%s",
                  response->error->message);
    else
        set_malformed_error(error);
    return nullptr;
}
