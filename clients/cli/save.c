/// `gridwalk save`. The file is a compressed SavedScene, which includes the map, so that any server
/// can restore it.
#include "tools.h"

#include <gridwalk/compression.h>
#include <gridwalk/status.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct save_options {
    char *name, *path;
} save_options;

static const gw_parameter parameters[] = {
    {"SCENE", GW_VALUE_TEXT, .offset = offsetof(save_options, name)},
    {"FILE", GW_VALUE_TEXT, .offset = offsetof(save_options, path)},
    {},
};

/// Joins the parts of the snapshot into `saved`, and copies the identity of the map.
static bool fetch_snapshot(cli_session *session, char *name, Gridwalk__V1__SavedScene *saved,
                           cli_error *error)
{
    Gridwalk__V1__ReadScene read_scene = GRIDWALK__V1__READ_SCENE__INIT;
    read_scene.rebuild = true;
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.name = name;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_READ_SCENE;
    request.read_scene = &read_scene;
    const Gridwalk__V1__Response *response =
        session_call(session, &request, RESPONSE_BODY(CONTENTS), error);
    if (!response)
        return false;
    const Gridwalk__V1__SceneContents *contents = response->contents;
    size_t size = 0;
    for (size_t i = 0; i < contents->n_rebuild; i++) {
        if (!contents->rebuild[i]->snapshot || contents->rebuild[i]->snapshot->data.len == 0)
            return set_malformed_error(error);
        size += contents->rebuild[i]->snapshot->data.len;
    }
    if (!contents->info || size == 0)
        return set_malformed_error(error);
    saved->snapshot = (ProtobufCBinaryData){size, malloc(size)};
    saved->create->map = strdup(contents->info->map);
    saved->create->map_hash = contents->info->map_hash;
    if (!saved->snapshot.data || !saved->create->map)
        return set_memory_error(error);
    uint8_t *end = saved->snapshot.data;
    for (size_t i = 0; i < contents->n_rebuild; i++)
        end = mempcpy(end, contents->rebuild[i]->snapshot->data.data,
                      contents->rebuild[i]->snapshot->data.len);
    return true;
}

/// `saved->create->grid` is valid until the next response.
static bool fetch_grid(cli_session *session, char *name, Gridwalk__V1__SavedScene *saved,
                       cli_error *error)
{
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.name = name;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_READ_MAP;
    request.read_map = &(Gridwalk__V1__Empty)GRIDWALK__V1__EMPTY__INIT;
    const Gridwalk__V1__Response *response =
        session_call(session, &request, RESPONSE_BODY(GRID), error);
    saved->create->grid = response ? response->grid : nullptr;
    return response;
}

/// The snapshot and the grid came in two requests, and the scene may have been replaced between.
static bool check_map_unchanged(cli_session *session, const char *name, uint64_t expected_hash,
                                cli_error *error)
{
    const Gridwalk__V1__Response *response =
        session_call_command(session, "describe", name, RESPONSE_BODY(MAP), error);
    return response &&
           (response->map->hash == expected_hash ||
            SET_ERROR(error, "HASH_MISMATCH", "scene \"%s\" was replaced during the save", name));
}

/// Writes a temporary file and renames it, so that a failure leaves an earlier file intact.
static bool replace_file(const char *path, ProtobufCBinaryData content, cli_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return SET_ERROR(error, "CANNOT_WRITE", "%.300s is not a regular file", path);
    char *temporary_path = nullptr;
    if (asprintf(&temporary_path, "%s.%d.tmp", path, getpid()) < 0)
        return set_memory_error(error);
    FILE *file = fopen(temporary_path, "wbx");
    bool succeeded = file && fwrite(content.data, 1, content.len, file) == content.len &&
                     fflush(file) == 0 && fsync(fileno(file)) == 0 &&
                     rename(temporary_path, path) == 0;
    if (!succeeded)
        SET_ERROR(error, "CANNOT_WRITE", "cannot write %.300s: %s", path, strerror(errno));
    if (file && !succeeded)
        unlink(temporary_path);
    if (file)
        fclose(file);
    free(temporary_path);
    return succeeded;
}

static bool write_saved_scene(cli_session *session, const Gridwalk__V1__SavedScene *saved,
                              const save_options *options, cli_error *error)
{
    size_t size = gridwalk__v1__saved_scene__get_packed_size(saved);
    uint8_t *buffer = malloc(size + gw_get_compressed_capacity(size));
    if (!buffer)
        return set_memory_error(error);
    ProtobufCBinaryData packed = {gridwalk__v1__saved_scene__pack(saved, buffer), buffer};
    ProtobufCBinaryData content = {gw_compress(packed, buffer + size), buffer + size};
    bool succeeded = (content.len || set_memory_error(error)) &&
                     check_map_unchanged(session, options->name, saved->create->map_hash, error) &&
                     replace_file(options->path, content, error);
    free(buffer);
    if (succeeded)
        session_print_reply(
            session,
            gw_reply_create(GW_OK, gw_json_set_number(json_object(), "bytes", content.len)));
    return succeeded;
}

static bool run_save(cli_session *session, gw_tokens arguments, cli_error *error)
{
    save_options options = {};
    if (!gw_syntax_parse(&save_tool.syntax, parameters, arguments, gw_set_struct_member, &options,
                         &error->detail))
        return false;
    Gridwalk__V1__CreateScene create = GRIDWALK__V1__CREATE_SCENE__INIT;
    create.map = nullptr;
    Gridwalk__V1__SavedScene saved = GRIDWALK__V1__SAVED_SCENE__INIT;
    saved.create = &create;
    bool succeeded = fetch_snapshot(session, options.name, &saved, error) &&
                     fetch_grid(session, options.name, &saved, error) &&
                     write_saved_scene(session, &saved, &options, error);
    free(create.map);
    free(saved.snapshot.data);
    return succeeded;
}

const cli_tool save_tool = {
    {"save", "SCENE FILE", "", "Write a scene and its map to a file."},
    run_save,
    parameters,
    .notes = "",
};
