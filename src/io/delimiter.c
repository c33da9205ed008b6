#include "io/delimiter.h"

#include <glib.h>

#include "io/records.h"

enum { SAMPLE_RECORDS = 60, SAMPLE_BYTES = 1 << 15 };

typedef struct {
    size_t records;
    size_t split;    /* records with several fields */
    size_t agreeing; /* of those, the most that have one number of fields */
} evidence;

typedef struct {
    const char *bytes;
    size_t size;
    char *copy;
    uint32_t *marks;
    og_span *fields;
} sample;

static evidence try_delimiter(const sample *text, char delimiter) {
    evidence found = {0};
    if (!memchr(text->bytes, delimiter, text->size))
        return found;
    memcpy(text->copy, text->bytes, text->size);
    memset(text->copy + text->size, 0, OG_SPARE_MARKS);
    og_records records = {.delimiter = delimiter};
    og_records_start(&records, text->copy, text->size, true, text->marks);
    size_t widths[SAMPLE_RECORDS], width;
    while (found.records < SAMPLE_RECORDS) {
        og_record_result result = og_records_next(&records, text->fields, &width);
        if (result != OG_RECORD_READ)
            break;
        found.records += width > 0;
        if (width < 2)
            continue;
        size_t same = 1;
        for (size_t i = 0; i < found.split; i++)
            same += widths[i] == width;
        widths[found.split++] = width;
        found.agreeing = same > found.agreeing ? same : found.agreeing;
    }
    return found;
}

static bool commas_are_decimal(const sample *text) {
    const char *bytes = text->bytes;
    for (size_t at = 1; at + 1 < text->size; at++)
        if (bytes[at] == ',' && !(g_ascii_isdigit(bytes[at - 1]) && g_ascii_isdigit(bytes[at + 1])))
            return false;
    return true;
}

/* The character that splits the most records, and the most alike. Spaces are in every sentence, so
 * they must do clearly better. */
static char best_delimiter(const sample *text) {
    char best = ',';
    evidence most = {0};
    for (const char *candidate = "\t;|, "; *candidate; candidate++) {
        bool weak = best == ',' && commas_are_decimal(text);
        if (*candidate == ' ' && 2 * most.split > most.records && !weak)
            break;
        evidence found = try_delimiter(text, *candidate);
        if (*candidate == ',' && 2 * most.split > most.records && commas_are_decimal(text))
            continue;
        bool better = *candidate == ' '
                          ? found.agreeing > most.agreeing
                          : 2 * found.split + found.agreeing > 2 * most.split + most.agreeing;
        if (better) {
            best = *candidate;
            most = found;
        }
    }
    return best;
}

static size_t sample_size(const char *bytes, size_t size) {
    size_t at = 0;
    for (size_t lines = 0; at < size && at < SAMPLE_BYTES && lines < 2 * SAMPLE_RECORDS; at++)
        lines += bytes[at] == '\n';
    return at;
}

static og_status named_delimiter(const char *option, char *delimiter, og_error *error) {
    static const struct {
        const char *name;
        char delimiter;
    } names[] = {{"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}, {"comma", ','}, {"semicolon", ';'}};
    *delimiter = option[0];
    for (size_t i = 0; i < OG_LENGTH(names); i++)
        if (og_same_word(option, names[i].name)) {
            *delimiter = names[i].delimiter;
            return OG_OK;
        }
    if (option[1] || strchr("\"\r\n", option[0]))
        return OG_REFUSE(error, "--delimiter cannot be '%s'. Give one character, tab or space.",
                         option);
    return OG_OK;
}

og_status og_find_delimiter(const char *bytes, size_t size, const char *option, og_pool *scratch,
                            char *delimiter, size_t *preamble, og_error *error) {
    size_t quote = size > 0 && bytes[0] == '"';
    bool stated = size > quote + 5 && g_ascii_strncasecmp(bytes + quote, "sep=", 4) == 0 &&
                  !strchr("\"\r\n", bytes[quote + 4]) && (signed char)bytes[quote + 4] > 0;
    *preamble = stated ? strcspn(bytes, "\r\n") : 0;
    if (option)
        return named_delimiter(option, delimiter, error);
    if (stated) {
        *delimiter = bytes[quote + 4];
        return OG_OK;
    }
    size = sample_size(bytes, size);
    sample text = {bytes, size, og_pool_resize(scratch, NULL, size + OG_SPARE_MARKS, 1),
                   og_pool_resize(scratch, NULL, size + OG_SPARE_MARKS, sizeof(uint32_t)),
                   og_pool_resize(scratch, NULL, size + 1, sizeof(og_span))};
    OG_TRY(og_pool_check(scratch, error));
    *delimiter = best_delimiter(&text);
    og_pool_release(scratch, text.marks);
    og_pool_release(scratch, text.fields);
    return OG_OK;
}
