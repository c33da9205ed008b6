#include "render/escape.h"

#include <stdio.h>
#include <string.h>

#include "render/stream.h"
#include "render/unicode.h"

/* Letters, digits, "-", "." and ":". */
// clang-format off
const bool og_plain_bytes[256] = {
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0,
    0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0,
    0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0};
// clang-format on

typedef struct {
    char bytes[sizeof "\\uFFFF"];
} spare_room;

/* What to write in place of a character, or NULL to keep it. */
typedef const char *substitute(uint32_t character, spare_room *spare);

static inline void escape(og_text *out, const char *text, substitute *replace) {
    const char *kept = text;
    while (*text) {
        const char *start = text;
        uint32_t character = (unsigned char)*text < 0x80 ? (uint32_t)*text++ : og_utf8_next(&text);
        if (character >= '?' && character < 0x7F && character != '\\')
            continue;
        spare_room spare;
        const char *other =
            character == OG_REPLACEMENT ? OG_REPLACEMENT_TEXT : replace(character, &spare);
        if (!other)
            continue;
        og_put_bytes(out, kept, (size_t)(start - kept));
        og_put(out, other);
        kept = text;
    }
    og_put_bytes(out, kept, (size_t)(text - kept));
}

static const char *for_json(uint32_t character, spare_room *spare) {
    if (character == '"' || character == '\\')
        return character == '"' ? "\\\"" : "\\\\";
    if (character >= ' ' && character < 0x7F)
        return NULL;
    if (!og_char_is_control(character) && !og_char_steers_direction(character))
        return NULL;
    snprintf(spare->bytes, sizeof spare->bytes, "\\u%04x", (unsigned)character & 0xFFFFU);
    return spare->bytes;
}

static const char *for_terminal(uint32_t character, spare_room *spare) {
    (void)spare;
    if (character == '\t' || character == '\n' || character == '\r')
        return " ";
    if (og_char_is_control(character))
        return OG_REPLACEMENT_TEXT;
    return og_char_steers_direction(character) ? "" : NULL;
}

static const char *for_markup(uint32_t character, spare_room *spare) {
    switch (character) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\n':
        return NULL;
    default:
        return for_terminal(character, spare);
    }
}

static const char *for_csv(uint32_t character, spare_room *spare) {
    (void)spare;
    return character == '"' ? "\"\"" : NULL;
}

void og_escape_json(og_text *out, const char *text) {
    og_put(out, "\"");
    escape(out, text, for_json);
    og_put(out, "\"");
}

void og_escape_markup(og_text *out, const char *text) {
    escape(out, text, for_markup);
}

void og_escape_terminal(og_text *out, const char *text) {
    escape(out, text, for_terminal);
}

static bool needs_guard(const char *text) {
    const char *start = text;
    while (*start == '\'')
        start++;
    double number;
    return (*start == '=' || *start == '+' || *start == '-' || *start == '@' || *start == '\t' ||
            *start == '\r') &&
           !og_read_number(text, &number);
}

/* Semicolons and tabs too, since spreadsheets may split at them. */
static bool needs_quotes(const char *text) {
    const char *at = text;
    for (; *at; at++)
        if (*at == ',' || *at == '"' || *at == ';' || (unsigned char)*at < ' ')
            return true;
    return at == text || *text == ' ' || at[-1] == ' ';
}

void og_escape_csv(og_text *out, const char *text) {
    bool quoted = needs_quotes(text);
    if (quoted)
        og_put(out, "\"");
    if (needs_guard(text))
        og_put(out, "'");
    escape(out, text, for_csv);
    if (quoted)
        og_put(out, "\"");
}
