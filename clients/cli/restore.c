/// `gridwalk restore`: creates a scene from the file that `gridwalk save` wrote.
#include "tools.h"

#include <gridwalk/compression.h>
#include <gridwalk/snapshot.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

constexpr size_t MAX_SAVED_SCENE_BYTES = INT32_MAX;
/// The part of a frame that is reserved for all but the snapshot's bytes.
constexpr size_t ENVELOPE_BYTES = 256;
constexpr size_t MAX_PART_BYTES = 4 << 20;

typedef struct restore_options {
    char *name, *path;
    uint64_t epoch;
    uint32_t idle_ms;
} restore_options;

static const gw_parameter parameters[] = {
    {"NAME", GW_VALUE_TEXT, .offset = offsetof(restore_options, name)},
    {"FILE", GW_VALUE_TEXT, .offset = offsetof(restore_options, path)},
    {"epoch", GW_VALUE_UINT64, .value_syntax = "N", "as for `scene`",
     .offset = offsetof(restore_options, epoch)},
    {"idle_ms", GW_VALUE_UINT32, .value_syntax = "N", "as for `scene`",
     .offset = offsetof(restore_options, idle_ms)},
    {},
};

static bool reject_file(const char *path, cli_error *error)
{
    return SET_ERROR(error, "BAD_SNAPSHOT", "%.300s is damaged, or is not from `gridwalk save`",
                     path);
}

/// The caller frees `content->data`, also after a failure.
static bool read_file(const char *path, ProtobufCBinaryData *content, cli_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return SET_ERROR(error, "CANNOT_READ", "cannot read %.300s: %s", path, strerror(errno));
    struct stat status;
    bool succeeded = false;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        SET_ERROR(error, "CANNOT_READ", "%.300s is not a regular file", path);
    else if (status.st_size == 0 || (size_t)status.st_size > MAX_SAVED_SCENE_BYTES)
        reject_file(path, error);
    else if (!(content->data = malloc((size_t)status.st_size)))
        set_memory_error(error);
    else
        succeeded = true;
    if (succeeded)
        content->len = fread(content->data, 1, (size_t)status.st_size, file);
    fclose(file);
    return succeeded;
}

/// Returns null if `content` is not a compressed SavedScene.
static Gridwalk__V1__SavedScene *unpack_saved_scene(ProtobufCBinaryData content)
{
    size_t size = gw_get_decompressed_size(content);
    if (size == 0 || size > MAX_SAVED_SCENE_BYTES)
        return nullptr;
    ProtobufCBinaryData packed = {size, malloc(size)};
    Gridwalk__V1__SavedScene *saved = nullptr;
    if (packed.data && gw_decompress(content, packed))
        saved = gridwalk__v1__saved_scene__unpack(nullptr, size, packed.data);
    free(packed.data);
    return saved;
}

/// Validates the file before the first write, which may replace a scene.
static bool check_saved_scene(const Gridwalk__V1__SavedScene *saved, const char *path,
                              gw_snapshot_info *info, cli_error *error)
{
    if (!saved || !saved->create)
        return reject_file(path, error);
    gw_status status = gw_snapshot_describe(saved->snapshot.data, saved->snapshot.len, info);
    if (status != GW_OK)
        return SET_ERROR(error, gw_status_name(status), "%.300s: %s", path,
                         gw_status_message(status));
    return info->map_hash == saved->create->map_hash || reject_file(path, error);
}

/// Returns the snapshot bytes that fit in a frame of the server, or 0 after a failure.
static size_t fetch_part_size(cli_session *session, cli_error *error)
{
    if (!session_connect(session, error))
        return 0;
    const Gridwalk__V1__Welcome *welcome = gw_client_hello(session->client);
    if (!welcome)
        return set_client_error(error, session->client);
    size_t frame_bytes = MAX_PART_BYTES;
    for (size_t i = 0; i < welcome->n_limits; i++)
        if (strcmp(welcome->limits[i]->name, "max_frame_bytes") == 0 &&
            welcome->limits[i]->value < frame_bytes)
            frame_bytes = welcome->limits[i]->value;
    return frame_bytes > 2 * ENVELOPE_BYTES ? frame_bytes - ENVELOPE_BYTES : ENVELOPE_BYTES;
}

/// Sends the grid only if the server lacks the map. Sets `is_new` unless the scene was in use.
static bool create_scene(cli_session *session, Gridwalk__V1__Request request,
                         Gridwalk__V1__CreateScene create, bool *is_new, cli_error *error)
{
    Gridwalk__V1__Grid *grid = create.grid;
    create.grid = nullptr;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_CREATE_SCENE;
    request.create_scene = &create;
    const Gridwalk__V1__Response *response =
        session_call(session, &request, RESPONSE_BODY(SCENE), error);
    if (!response && (strcmp(error->status, "NO_SUCH_NAME") == 0 ||
                      strcmp(error->status, "HASH_MISMATCH") == 0)) {
        create.grid = grid;
        response = session_call(session, &request, RESPONSE_BODY(SCENE), error);
    }
    *is_new = response && response->scene->busy_us == 0;
    return response;
}

static bool send_snapshot(cli_session *session, Gridwalk__V1__Request request,
                          ProtobufCBinaryData snapshot, size_t part_size, cli_error *error)
{
    Gridwalk__V1__SnapshotPart part = GRIDWALK__V1__SNAPSHOT_PART__INIT;
    part.total_bytes = snapshot.len;
    Gridwalk__V1__OrderGroup group = GRIDWALK__V1__ORDER_GROUP__INIT;
    group.type = GRIDWALK__V1__ORDER_TYPE__ORDER_TYPE_RESTORE;
    group.snapshot = &part;
    Gridwalk__V1__Tick tick = GRIDWALK__V1__TICK__INIT;
    tick.n_orders = 1;
    tick.orders = (Gridwalk__V1__OrderGroup *[]){&group};
    request.body_case = GRIDWALK__V1__REQUEST__BODY_TICK;
    request.tick = &tick;
    for (; part.offset < snapshot.len; part.offset += part.data.len) {
        size_t remaining_size = snapshot.len - part.offset;
        part.data.data = snapshot.data + part.offset;
        part.data.len = remaining_size < part_size ? remaining_size : part_size;
        const Gridwalk__V1__Response *response =
            session_call(session, &request, RESPONSE_BODY(TICK), error);
        if (!response)
            return false;
        if (response->tick->statuses.len != 1)
            return set_malformed_error(error);
        gw_status status = response->tick->statuses.data[0];
        if (status != GW_OK)
            return SET_ERROR(error, gw_status_name(status), "cannot restore %s: %s", request.name,
                             gw_status_message(status));
    }
    return true;
}

static bool restore_scene(cli_session *session, const restore_options *options,
                          const Gridwalk__V1__SavedScene *saved, cli_error *error)
{
    Gridwalk__V1__Request request = GRIDWALK__V1__REQUEST__INIT;
    request.name = options->name;
    request.epoch = options->epoch;
    Gridwalk__V1__CreateScene create = *saved->create;
    create.idle_ms = options->idle_ms;
    size_t part_size = fetch_part_size(session, error);
    bool is_new = false;
    if (!part_size || !create_scene(session, request, create, &is_new, error))
        return false;
    if (send_snapshot(session, request, saved->snapshot, part_size, error))
        return true;
    request.body_case = GRIDWALK__V1__REQUEST__BODY_DROP_SCENE;
    request.drop_scene = &(Gridwalk__V1__Empty)GRIDWALK__V1__EMPTY__INIT;
    if (is_new)
        session_call(session, &request, RESPONSE_BODY(DONE), &(cli_error){});
    return false;
}

static bool run_restore(cli_session *session, gw_tokens arguments, cli_error *error)
{
    restore_options options = {};
    if (!gw_syntax_parse(&restore_tool.syntax, parameters, arguments, gw_set_struct_member,
                         &options, &error->detail))
        return false;
    ProtobufCBinaryData content = {};
    bool succeeded = read_file(options.path, &content, error);
    Gridwalk__V1__SavedScene *saved = succeeded ? unpack_saved_scene(content) : nullptr;
    free(content.data);
    gw_snapshot_info info = {};
    succeeded = succeeded && check_saved_scene(saved, options.path, &info, error) &&
                restore_scene(session, &options, saved, error);
    gridwalk__v1__saved_scene__free_unpacked(saved, nullptr);
    if (!succeeded)
        return false;
    json_t *fields = json_pack("{so}", "hash", gw_json_from_hash(info.map_hash));
    fields = gw_json_set_number(fields, "next_tick", info.next_tick);
    session_print_reply(session, gw_reply_create(GW_OK, fields));
    return true;
}

const cli_tool restore_tool = {
    {"restore", "NAME FILE", "epoch idle_ms", "Create a scene from a saved file."},
    run_restore,
    parameters,
    .notes = "\nThe scene continues exactly as the saved one would, with its tick numbers.\n",
};
