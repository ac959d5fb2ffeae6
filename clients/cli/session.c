#include "session.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool print_json(const json_t *reply)
{
    // json_dumpf would call fwrite for each token.
    char *text = json_dumps(reply, GW_REPLY_JSON_FLAGS);
    bool succeeded = text;
    if (text)
        puts(text);
    free(text);
    return succeeded;
}

static void print_reply(cli_session *session, json_t *reply)
{
    bool is_error = gw_reply_is_error(reply);
    if (is_error)
        fflush(stdout); // Keeps the two streams in order where they share a file.
    if (reply && !session->prints_json) {
        gw_reply_print(reply, is_error ? stderr : stdout);
    } else if (!reply || !print_json(reply)) {
        fputs("gridwalk: out of memory\n", stderr);
        is_error = true;
    }
    session->has_failed_command |= is_error;
    json_decref(reply);
}

void session_drain(cli_session *session)
{
    for (size_t i = 0; i < session->in_flight_count; i++) {
        const Gridwalk__V1__Response *response = gw_client_receive(session->client);
        print_reply(session,
                    response ? gw_command_create_reply(session->in_flight[i], response)
                             : gw_reply_create_error(NO_SERVER, gw_client_error(session->client)));
        gw_command_free(session->in_flight[i]);
    }
    session->in_flight_count = 0;
}

void session_print_reply(cli_session *session, json_t *reply)
{
    session_drain(session);
    print_reply(session, reply);
}

void session_print_error(cli_session *session, const cli_error *error)
{
    session_print_reply(session, gw_reply_create_error(error->status, error->detail.message));
}

bool session_shows_progress(const cli_session *session)
{
    return !session->prints_json || isatty(STDERR_FILENO);
}

bool session_connect(cli_session *session, cli_error *error)
{
    if (!session->client)
        session->client = gw_client_create(&session->server);
    if (!session->client)
        return set_memory_error(error);
    if (gw_client_is_connected(session->client) || gw_client_connect(session->client))
        return true;
    if (gw_client_refusal(session->client) || strstr(gw_client_error(session->client), "TLS"))
        return set_client_error(error, session->client);
    return SET_ERROR(error, NO_SERVER,
                     "%s. Start a server with `gridwalk-server` (in a checkout, `./dev serve`), or "
                     "name another with --server HOST:PORT",
                     gw_client_error(session->client));
}

void session_send(cli_session *session, gw_command *command)
{
    if (session->in_flight_count == MAX_COMMANDS_IN_FLIGHT)
        session_drain(session);
    // A new connection would not have the responses to the commands in flight.
    cli_error error;
    if (session->in_flight_count == 0 && !session_connect(session, &error)) {
        session_print_error(session, &error);
        gw_command_free(command);
        return;
    }
    Gridwalk__V1__Request request = *gw_command_get_request(command);
    Gridwalk__V1__Hello hello = GRIDWALK__V1__HELLO__INIT;
    if (request.body_case == GRIDWALK__V1__REQUEST__BODY_HELLO && session->server.token) {
        hello.token = (char *)session->server.token;
        request.hello = &hello;
    }
    gw_client_send(session->client, &request);
    session->in_flight[session->in_flight_count++] = command;
}

const Gridwalk__V1__Response *session_call(cli_session *session,
                                           const Gridwalk__V1__Request *request,
                                           Gridwalk__V1__Response__BodyCase expected,
                                           cli_error *error)
{
    if (!session_connect(session, error))
        return nullptr;
    return expect_body(session->client, gw_client_call(session->client, request), expected, error);
}

const Gridwalk__V1__Response *session_call_command(cli_session *session, const char *command_name,
                                                   const char *operand,
                                                   Gridwalk__V1__Response__BodyCase expected,
                                                   cli_error *error)
{
    gw_tokens tokens = {(char *[]){(char *)command_name, (char *)operand}, operand ? 2 : 1};
    error->status = "BAD_REQUEST";
    gw_command *command = gw_command_parse(tokens, &error->detail);
    if (!command)
        return nullptr;
    const Gridwalk__V1__Response *response =
        session_call(session, gw_command_get_request(command), expected, error);
    gw_command_free(command);
    return response;
}
