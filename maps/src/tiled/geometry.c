/// Transforms the shapes of Tiled objects from pixels to cells, and rasterizes them.
#include "rasterize.h"
#include "tiled.h"

#include <math.h>
#include <string.h>

constexpr int MAX_CELL_COORDINATE = 1000000000;
constexpr uint32_t FLIPPED_HORIZONTALLY = 0x80000000;
constexpr uint32_t FLIPPED_VERTICALLY = 0x40000000;

/// Maps x,y to `origin + x * x_axis + y * y_axis`.
typedef struct affine_transform {
    grid_point x_axis, y_axis, origin;
} affine_transform;

static grid_point transform_vector(affine_transform transform, grid_point vector)
{
    return (grid_point){transform.x_axis.x * vector.x + transform.y_axis.x * vector.y,
                        transform.x_axis.y * vector.x + transform.y_axis.y * vector.y};
}

static grid_point transform_point(affine_transform transform, grid_point point)
{
    grid_point vector = transform_vector(transform, point);
    return (grid_point){transform.origin.x + vector.x, transform.origin.y + vector.y};
}

/// Returns the transform that applies `inner` and then `outer`.
static affine_transform compose_transforms(affine_transform outer, affine_transform inner)
{
    return (affine_transform){transform_vector(outer, inner.x_axis),
                              transform_vector(outer, inner.y_axis),
                              transform_point(outer, inner.origin)};
}

static affine_transform make_scaling(grid_point scale, grid_point origin)
{
    return (affine_transform){{scale.x, 0}, {0, scale.y}, origin};
}

static affine_transform make_rotation(double degrees, grid_point origin)
{
    double radians = fmod(degrees, 360) * M_PI / 180;
    double sine = sin(radians), cosine = cos(radians);
    return (affine_transform){{cosine, sine}, {-sine, cosine}, origin};
}

/// An object, and the transform from its local coordinates to cells.
typedef struct placed_object {
    tiled_map *map;
    const tiled_object *object;
    affine_transform to_cells;
} placed_object;

static double get_number(const tiled_map *map, const tiled_object *object, const char *name)
{
    return tree_get_double(map->context, tiled_get_field_owner(object, name), name);
}

static grid_point get_pair(const tiled_map *map, const tree_node *node, const char *x_name,
                           const char *y_name)
{
    return (grid_point){tree_get_double(map->context, node, x_name),
                        tree_get_double(map->context, node, y_name)};
}

static grid_point convert_to_cells(const placed_object *placed, grid_point local)
{
    grid_point point = transform_point(placed->to_cells, local);
    if (!(fabs(point.x) < MAX_CELL_COORDINATE && fabs(point.y) < MAX_CELL_COORDINATE))
        context_fail(placed->map->context, placed->object->node->location,
                     "the object extends more than %d cells from the map", MAX_CELL_COORDINATE);
    return point;
}

typedef struct vertex_list {
    grid_point *points;
    size_t count, capacity;
} vertex_list;

static void append_vertex(const placed_object *placed, vertex_list *list, grid_point local)
{
    list->points = context_grow_array(placed->map->context, list->points, &list->capacity,
                                      list->count + 1, sizeof *list->points);
    list->points[list->count++] = convert_to_cells(placed, local);
}

/// JSON has an array of {"x", "y"} objects. XML has the attribute points="x,y x,y".
static vertex_list read_vertices(const placed_object *placed, const tree_node *shape)
{
    vertex_list list = {};
    for (const tree_node *point = tree_get(shape, ""); point; point = point->next)
        append_vertex(placed, &list, get_pair(placed->map, point, "x", "y"));
    for (const char *cursor = tree_get_text(shape, "points"); *(cursor += strspn(cursor, " "));) {
        const char *comma = cursor + strcspn(cursor, ","), *end = comma + strcspn(comma, " ");
        grid_point point = {};
        if (!*comma || !parse_double(cursor, comma, &point.x) ||
            !parse_double(comma + 1, end, &point.y))
            context_fail(placed->map->context, shape->location,
                         "expected points like \"0,0 16,8\", not \"%.40s\"", cursor);
        append_vertex(placed, &list, point);
        cursor = end;
    }
    // Instances multiply the vertices of a template or a tile, even outside the grid.
    enum { WORK_PER_VERTEX = 64 };
    context_consume_work(placed->map->context, shape->location, list.count * WORK_PER_VERTEX);
    return list;
}

/// Rasterizes the rectangle from 0,0 to `size`, or the ellipse inscribed in it.
static void rasterize_box(const placed_object *placed, grid_point size, bool is_ellipse)
{
    enum { WORK_PER_BOX = 256 };
    parse_context *context = placed->map->context;
    raw_grid *grid = placed->map->grid;
    context_consume_work(context, placed->object->node->location, WORK_PER_BOX);
    grid_point corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    for (size_t i = 0; i < 4; i++)
        corners[i] = convert_to_cells(placed, corners[i]);
    if (fabs(size.x) < 0.01 || fabs(size.y) < 0.01)
        rasterize_polyline(context, grid, corners, 3);
    else if (is_ellipse)
        rasterize_ellipse(context, grid,
                          convert_to_cells(placed, (grid_point){size.x / 2, size.y / 2}),
                          transform_vector(placed->to_cells, (grid_point){size.x / 2, 0}),
                          transform_vector(placed->to_cells, (grid_point){0, size.y / 2}));
    else
        rasterize_polygon(context, grid, corners, 4);
}

/// XML marks a shape with an element, and JSON with a flag.
static bool has_shape(const tree_node *node, const char *shape)
{
    return tree_get(node, shape) && !tree_text_equals(node, shape, "false");
}

/// An instance that marks any shape overrides the shape of its template.
static const tree_node *get_shape_owner(const tiled_object *object)
{
    static const char *const shapes[] = {"polygon", "polyline", "ellipse", "capsule", "point"};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        if (has_shape(object->node, shapes[i]))
            return object->node;
    }
    return object->template_node;
}

static grid_point get_object_size(const tiled_map *map, const tiled_object *object)
{
    return (grid_point){get_number(map, object, "width"), get_number(map, object, "height")};
}

static void rasterize_shape(const placed_object *placed)
{
    tiled_map *map = placed->map;
    const tree_node *owner = get_shape_owner(placed->object);
    if (has_shape(owner, "capsule"))
        context_fail(map->context, owner->location,
                     "capsules are not supported: draw a rectangle and two ellipses");
    const tree_node *polygon = tree_get(owner, "polygon");
    const tree_node *shape = polygon ? polygon : tree_get(owner, "polyline");
    if (!shape) {
        rasterize_box(placed, get_object_size(map, placed->object), has_shape(owner, "ellipse"));
        return;
    }
    vertex_list list = read_vertices(placed, shape);
    if (polygon && list.count > 2)
        rasterize_polygon(map->context, map->grid, list.points, list.count);
    else
        rasterize_polyline(map->context, map->grid, list.points, list.count);
    context_free(map->context, list.points);
}

static bool is_isometric(const tree_node *node)
{
    return tree_text_equals(node, "orientation", "isometric");
}

/// The transforms from a map's object coordinates to screen pixels, and from those to cells.
typedef struct map_projection {
    affine_transform to_screen, to_cells;
} map_projection;

/// An isometric map measures objects along its own axes, both in tile heights.
static map_projection get_projection(const tiled_map *map)
{
    double width = (double)tree_get_integer(map->context, map->root, "tilewidth");
    double height = (double)tree_get_integer(map->context, map->root, "tileheight");
    if (width < 1 || height < 1)
        context_fail(map->context, map->root->location,
                     "tilewidth and tileheight must be at least 1");
    grid_point origin = {-map->grid->first.x, -map->grid->first.y};
    if (!is_isometric(map->root))
        return (map_projection){make_scaling((grid_point){1, 1}, (grid_point){}),
                                make_scaling((grid_point){1 / width, 1 / height}, origin)};
    double half_aspect = width / (2 * height);
    return (map_projection){{{half_aspect, 0.5}, {-half_aspect, 0.5}, {}},
                            {{1 / width, -1 / width}, {1 / height, 1 / height}, origin}};
}

/// Tiled rotates objects and offsets layers in screen space. A tile's image is not projected.
static placed_object place_object(tiled_map *map, const tiled_layer *layer,
                                  const tiled_object *object)
{
    map_projection projection = get_projection(map);
    grid_point position =
        transform_point(projection.to_screen, get_pair(map, object->node, "x", "y"));
    position.x += layer->offset_x;
    position.y += layer->offset_y;
    affine_transform to_screen = make_rotation(get_number(map, object, "rotation"), position);
    if (!object->is_tile)
        to_screen = compose_transforms(to_screen, projection.to_screen);
    return (placed_object){map, object, compose_transforms(projection.to_cells, to_screen)};
}

/// Returns the size of a tile's image in pixels, from the most specific node that gives it.
static grid_point get_tile_size(const tiled_map *map, const tiled_object *object)
{
    const tree_node *tile = object->tile.node;
    const grid_point sizes[] = {
        get_pair(map, tile, "width", "height"),
        get_pair(map, tree_get(tile, "image"), "width", "height"),
        get_pair(map, tile, "imagewidth", "imageheight"),
        get_pair(map, object->tileset, "tilewidth", "tileheight"),
    };
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (sizes[i].x > 0 && sizes[i].y > 0)
            return sizes[i];
    }
    return get_pair(map, map->root, "tilewidth", "tileheight");
}

static double get_anchor_fraction(const char *alignment, const char *min_side, const char *max_side)
{
    if (strstr(alignment, min_side))
        return 0;
    return strstr(alignment, max_side) ? 1 : 0.5;
}

/// Returns the point of a tile's image that lies at the object's position, from 0,0 to 1,1.
static grid_point get_anchor(const tiled_map *map, const tiled_object *object)
{
    const char *alignment = tree_get_text(object->tileset, "objectalignment");
    if (!*alignment || strcmp(alignment, "unspecified") == 0)
        alignment = is_isometric(map->root) ? "bottom" : "bottomleft";
    return (grid_point){get_anchor_fraction(alignment, "left", "right"),
                        get_anchor_fraction(alignment, "top", "bottom")};
}

/// The local coordinates of the result are the pixels of the tile's image, of `tile_size`.
static placed_object place_tile_object(tiled_map *map, const tiled_layer *layer,
                                       const tiled_object *object, grid_point tile_size)
{
    placed_object placed = place_object(map, layer, object);
    grid_point size = get_object_size(map, object), anchor = get_anchor(map, object);
    size = (grid_point){size.x != 0 ? size.x : tile_size.x, size.y != 0 ? size.y : tile_size.y};
    grid_point scale = {size.x / tile_size.x, size.y / tile_size.y};
    grid_point offset = {};
    if (!map->settings->ignore_offset)
        offset = get_pair(map, tree_get(object->tileset, "tileoffset"), "x", "y");
    grid_point corner = {offset.x * scale.x - size.x * anchor.x,
                         offset.y * scale.y - size.y * anchor.y};
    if (object->flip_flags & FLIPPED_HORIZONTALLY) {
        corner.x += size.x;
        scale.x = -scale.x;
    }
    if (object->flip_flags & FLIPPED_VERTICALLY) {
        corner.y += size.y;
        scale.y = -scale.y;
    }
    placed.to_cells = compose_transforms(placed.to_cells, make_scaling(scale, corner));
    return placed;
}

void tiled_rasterize_object(tiled_map *map, const tiled_layer *layer, const tiled_object *object)
{
    if (object->is_tile) {
        grid_point tile_size = get_tile_size(map, object);
        placed_object placed = place_tile_object(map, layer, object, tile_size);
        rasterize_box(&placed, tile_size, false);
    } else {
        placed_object placed = place_object(map, layer, object);
        rasterize_shape(&placed);
    }
}

void tiled_rasterize_tile_shapes(tiled_map *map, const tiled_layer *layer,
                                 const tiled_object *object)
{
    const tree_node *node = tiled_get_first_shape(object->tile);
    if (node && is_isometric(tree_get(object->tileset, "grid"))) {
        // Its shapes are not in the pixels of the image, so the whole image blocks.
        tiled_rasterize_object(map, layer, object);
        return;
    }
    if (!node)
        return;
    placed_object tile = place_tile_object(map, layer, object, get_tile_size(map, object));
    for (; node; node = tree_get_next_item(node)) {
        tiled_object shape = {.node = node};
        affine_transform to_tile =
            make_rotation(get_number(map, &shape, "rotation"), get_pair(map, node, "x", "y"));
        rasterize_shape(&(placed_object){map, &shape, compose_transforms(tile.to_cells, to_tile)});
    }
}
