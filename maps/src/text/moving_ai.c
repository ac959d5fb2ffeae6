/// The `.map` format of the MovingAI benchmarks: a header, the word "map", and one character per
/// cell.
#include "formats.h"
#include "row.h"

#include <string.h>
#include <strings.h>

#define SYMBOL(c, terrain) {VALUE_FIRST_CHARACTER + (c), VALUE_FIRST_CHARACTER + (c), terrain}

static const default_rule moving_ai_rule = {
    "'.', 'G' and 'S' are floor",
    UNLISTED_REJECTED,
    7,
    {SYMBOL('.', GW_FLOOR), SYMBOL('G', GW_FLOOR), SYMBOL('S', GW_FLOOR), SYMBOL('@', GW_WALL),
     SYMBOL('O', GW_WALL), SYMBOL('T', GW_WALL), SYMBOL('W', GW_WALL)},
};

#define BLANKS " \t\r\n"

static text_row next_word(const char **cursor)
{
    const char *start = *cursor + strspn(*cursor, BLANKS);
    *cursor = start + strcspn(start, BLANKS);
    return (text_row){.start = start, .end = *cursor};
}

/// Advances `cursor` past the next word if it equals `word`, ignoring case.
static bool accept_word(const char **cursor, const char *word)
{
    const char *after = *cursor;
    text_row next = next_word(&after);
    size_t length = strlen(word);
    if ((size_t)(next.end - next.start) != length || strncasecmp(next.start, word, length) != 0)
        return false;
    *cursor = after;
    return true;
}

/// Advances `cursor` past the first header line and any comments above it.
static bool accept_type(const char **cursor)
{
    *cursor = skip_blanks(*cursor);
    return accept_word(cursor, "type") && accept_word(cursor, "octile");
}

bool is_moving_ai(const map_input *input)
{
    const char *cursor = input->source->bytes;
    return accept_type(&cursor);
}

void read_moving_ai(parse_context *context, const map_input *input, raw_grid *grid)
{
    const char *cursor = input->source->bytes;
    accept_type(&cursor);
    int64_t width = 0, height = 0;
    while (!accept_word(&cursor, "map")) {
        int64_t *side = accept_word(&cursor, "width") ? &width : nullptr;
        if (!side && accept_word(&cursor, "height"))
            side = &height;
        text_row word = next_word(&cursor);
        if (!side || !parse_integer(word.start, word.end, side))
            context_fail(context, word.start, "expected \"height N\", \"width N\" or \"map\"");
    }
    raw_grid_check_size(context, cursor, width, height);

    row_scanner *scanner = context_allocate(context, 1, sizeof *scanner);
    for (text_row row = next_word(&cursor); row.start < row.end; row = next_word(&cursor)) {
        row_unpack(scanner, &row);
        if (row.count != (size_t)width)
            context_fail(context, row.start, "this row has %zu cells, but the header says %d",
                         row.count, (int)width);
        raw_grid_add_row(context, grid, row.start, scanner->cells, row.count);
    }
    if (grid->height != height)
        context_fail(context, cursor, "there are %d rows, but the header says %d", grid->height,
                     (int)height);
    grid->rule = &moving_ai_rule;
}
