/* JSON Lines, or one array of records. Each key is a column; a nested key is "outer.inner". */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): asks for memmem

#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "io/formats/cells.h"
#include "io/formats/formats.h"
#include "io/formats/json_records.h"
#include "io/stream.h"

enum { LONGEST_NAME = 1000, LISTS_NAMED = 5 };

typedef struct {
    og_data *data;
    og_pool *pool;
    og_error *error;
    og_dictionary columns, lists; /* by key */
    char name[LONGEST_NAME + 1];
} record_reading;

static const char *skip_space(const char *at, const char *end) {
    while ((at = og_json_skip_remark(at, end)) < end && g_ascii_isspace(*at))
        at++;
    return at;
}

bool og_is_json(const og_input *start) {
    const char *end = start->bytes + start->size;
    const char *at = skip_space(start->bytes + og_byte_order_mark(start->bytes, start->size), end);
    if (at < end && *at == '[')
        at = skip_space(at + 1, end);
    if (at == end || *at != '{')
        return false;
    at = skip_space(at + 1, end);
    return at < end && (*at == '"' || *at == '\'' || *at == '}');
}

static og_status set_value(record_reading *state, size_t name_length, const json_t *value) {
    og_data *data = state->data;
    uint32_t code = og_dictionary_text(&state->columns, state->pool, state->name, name_length);
    if (code == 0)
        return OG_NO_MEMORY(state->error);
    if (code > data->n_columns)
        OG_TRY(og_data_add_column(data, og_pool_text(state->pool, state->name, name_length),
                                  state->error));
    size_t row = data->rows - 1, column = code - 1;
    if (json_is_null(value))
        return OG_OK;
    /* An integer may be an id with more digits than a double keeps. */
    if (json_is_real(value) || (json_is_integer(value) && ABS(json_number_value(value)) < 1e15))
        return og_data_set_number(data, row, column, json_number_value(value), state->error);
    char digits[OG_NUMBER_SIZE];
    const char *text = json_is_true(value) ? "TRUE" : "FALSE";
    if (json_is_string(value)) {
        text = json_string_value(value);
    } else if (json_is_integer(value)) {
        snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        text = digits;
    }
    return og_data_set_text(data, row, column, text, strlen(text), state->error);
}

/* The first `start` bytes of state->name are the names of the records around this one. */
static og_status set_record(record_reading *state, size_t start, json_t *record) {
    for (void *at = json_object_iter(record); at; at = json_object_iter_next(record, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        size_t end = start + strlen(key);
        if (end >= LONGEST_NAME)
            return OG_REFUSE(state->error,
                             "%s, line %zu: a key, with the keys around it, is longer than 1,000 "
                             "bytes, which is the limit. Write one flat record for each line.",
                             state->data->source, og_data_line(state->data, state->data->rows - 1));
        memcpy(state->name + start, key, end - start);
        state->name[end] = '.';
        if (json_is_object(value))
            OG_TRY(set_record(state, end + 1, value));
        else if (json_is_array(value))
            og_dictionary_text(&state->lists, state->pool, state->name, end);
        else
            OG_TRY(set_value(state, end, value));
    }
    return og_data_check_area(state->data, state->error);
}

static og_status add_record(void *context, json_t *record, size_t line) {
    record_reading *state = context;
    OG_TRY(og_data_add_row(state->data, line, state->error));
    return set_record(state, 0, record);
}

static bool holds(const og_input *text, const char *word) {
    return memmem(text->bytes, text->size, word, strlen(word)) != NULL;
}

/* Python writes these bare, though JSON has no such numbers. They become what a CSV file holds. */
static const char *with_quoted_specials(const og_input *text, og_pool *pool) {
    static const char *const specials[][2] = {
        {"NaN", "\"\" "}, {"Infinity", "\"Inf\"   "}, {"-Infinity", "\"-Inf\"   "}};
    if (!holds(text, "NaN") && !holds(text, "Infinity"))
        return text->bytes;
    char *bytes = og_pool_copy(pool, text->bytes, text->size, 1);
    bool quoted = false;
    for (size_t i = 0; bytes && i < text->size; i++) {
        const char *at = text->bytes + i;
        quoted = *at != '\n' && quoted != (*at == '"');
        i += quoted && *at == '\\';
        for (size_t s = 0; !quoted && s < OG_LENGTH(specials); s++) {
            size_t length = strlen(specials[s][0]);
            if (*at != *specials[s][0] || length > text->size - i ||
                memcmp(at, specials[s][0], length) != 0)
                continue;
            memcpy(bytes + i, specials[s][1], length);
            i += length - 1;
            break;
        }
    }
    return bytes;
}

static og_status read_records(record_reading *state, const og_input *input, const og_spec *spec) {
    og_input text;
    OG_TRY(og_input_decode(input, spec->read.encoding, state->pool, &text, state->error));
    text.bytes = with_quoted_specials(&text, state->pool);
    OG_TRY(og_pool_check(state->pool, state->error));
    OG_TRY(og_json_each_record(&text, &spec->run, add_record, state, state->error));
    og_text lists = {.pool = state->pool};
    for (uint32_t i = 0; i < state->lists.count; i++)
        og_text_add_listed(&lists, state->lists.texts[i + 1], i, state->lists.count, LISTS_NAMED);
    if (lists.length > 0 && state->data->rows == 1)
        return OG_REFUSE(state->error,
                         "%s is one record that holds lists (%s). Save the list of ratings alone, "
                         "with one record on each line.",
                         state->data->source, lists.bytes);
    if (lists.length > 0)
        og_data_note(state->data, "Keys that hold lists were left out: %s.", lists.bytes);
    return og_pool_check(state->pool, state->error);
}

og_status og_read_json(const og_input *input, og_spec *spec, og_data *data, og_error *error) {
    og_pool pool = {0};
    record_reading state = {.data = data, .pool = &pool, .error = error};
    data->row_word = "line";
    og_status status = read_records(&state, input, spec);
    og_pool_free(&pool);
    return status;
}
