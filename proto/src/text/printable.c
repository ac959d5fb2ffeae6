#include <gridwalk/printable.h>

#include <string.h>
#include <utf8proc.h>

gw_character gw_decode_character(const char *text)
{
    constexpr size_t MAX_CHARACTER_BYTES = 4;
    utf8proc_int32_t code_point = 0;
    utf8proc_ssize_t byte_count =
        utf8proc_iterate((const utf8proc_uint8_t *)text,
                         (utf8proc_ssize_t)strnlen(text, MAX_CHARACTER_BYTES), &code_point);
    if (byte_count < 1)
        return (gw_character){.byte_count = 1};
    utf8proc_category_t category = utf8proc_category(code_point);
    return (gw_character){
        .byte_count = (size_t)byte_count,
        .column_count = utf8proc_charwidth(code_point),
        .is_valid = true,
        .is_control = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
                      category == UTF8PROC_CATEGORY_ZP,
    };
}

static bool has_unprintable(const char *text, bool allow_invalid)
{
    while (*text) {
        gw_character character = gw_decode_character(text);
        if (character.is_control || !(character.is_valid || allow_invalid))
            return true;
        text += character.byte_count;
    }
    return false;
}

bool gw_text_has_control(const char *text)
{
    return has_unprintable(text, true);
}

bool gw_text_is_printable(const char *text)
{
    return !has_unprintable(text, false);
}
