/// The input is a command's line, a NUL, and the bytes of a response to it.
#include <gridwalk/text.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void pack_and_convert(gw_command *command, const uint8_t *data, size_t size)
{
    const ProtobufCMessage *request = &gw_command_get_request(command)->base;
    uint8_t *frame = malloc(gw_frame_size(request));
    if (gw_frame_pack(request, frame) != gw_frame_size(request))
        abort();
    free(frame);

    Gridwalk__V1__Response *response = gridwalk__v1__response__unpack(nullptr, size, data);
    json_t *reply = response ? gw_command_create_reply(command, response) : nullptr;
    if (reply) {
        char text[4096];
        FILE *out = fmemopen(text, sizeof text, "w");
        gw_reply_print(reply, out);
        fclose(out);
    }
    json_decref(reply);
    gridwalk__v1__response__free_unpacked(response, nullptr);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *line = strndup((const char *)data, size);
    size_t line_size = strlen(line) < size ? strlen(line) + 1 : size;
    gw_tokens tokens;
    gw_parse_error error;
    gw_command *command =
        gw_tokens_split(line, &tokens, &error) ? gw_command_parse(tokens, &error) : nullptr;
    free(tokens.items);
    free(line);
    if (command)
        pack_and_convert(command, data + line_size, size - line_size);
    gw_command_free(command);
    return 0;
}
