#include "data/columns.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/kernel.h"

enum { BATCH = 256, CACHED_SLOTS = 4096, SMALL_NUMBERS = 128, OTHER = 128 };

OG_KERNEL void og_codes_read(og_codes codes, size_t first, size_t count, uint32_t *restrict out) {
    size_t stored = first < codes.length ? codes.length - first : 0;
    stored = stored < count ? stored : count;
    if (codes.width == 1)
        for (size_t i = 0; i < stored; i++)
            out[i] = ((const uint8_t *)codes.codes)[first + i];
    else if (codes.width == 2)
        for (size_t i = 0; i < stored; i++)
            out[i] = ((const uint16_t *)codes.codes)[first + i];
    else
        for (size_t i = 0; i < stored; i++)
            out[i] = ((const uint32_t *)codes.codes)[first + i];
    for (size_t i = stored; i < count; i++)
        out[i] = 0;
}

OG_KERNEL static void write_codes(void *restrict to, unsigned width, size_t first, size_t count,
                                  const uint32_t *restrict codes) {
    if (width == 1)
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)to)[first + i] = (uint8_t)codes[i];
    else if (width == 2)
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)to)[first + i] = (uint16_t)codes[i];
    else
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)to)[first + i] = codes[i];
}

static size_t batch_size(size_t first, size_t count) {
    return count - first < BATCH ? count - first : BATCH;
}

static bool widen(og_column *column, og_pool *pool, unsigned width) {
    void *wider = og_pool_resize(pool, NULL, column->capacity, width);
    if (!wider)
        return false;
    uint32_t codes[BATCH];
    for (size_t first = 0; first < column->length; first += BATCH) {
        size_t count = batch_size(first, column->length);
        og_codes_read(og_column_codes(column), first, count, codes);
        write_codes(wider, width, first, count, codes);
    }
    og_pool_release(pool, column->codes);
    column->codes = wider;
    column->width = width;
    return true;
}

/* Room that is never written is never touched, so doubling costs no real memory. */
static void store(og_data *data, og_column *column, size_t first, size_t count,
                  const uint32_t *codes) {
    uint32_t highest = column->values.count;
    if (highest == 0)
        return;
    unsigned width = highest <= UINT8_MAX ? 1 : highest <= UINT16_MAX ? 2 : 4;
    if (width > column->width && !widen(column, &data->pool, width))
        return;
    if (first + count > column->capacity) {
        void *room = og_pool_reserve(&data->pool, column->codes, &column->capacity, first + count,
                                     column->width);
        if (!room)
            return;
        column->codes = room;
    }
    if (first > column->length)
        memset((char *)column->codes + column->length * column->width, 0,
               (first - column->length) * column->width);
    write_codes(column->codes, column->width, first, count, codes);
    if (first + count > column->length)
        column->length = first + count;
}

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* Pasting from web pages leaves no-break spaces, C2 A0. */
static inline size_t trim(const char **text, size_t length) {
    const char *at = *text, *end = at + length;
    while (at < end && (is_space(*at) || (end - at > 1 && at[0] == '\xC2' && at[1] == '\xA0')))
        at += is_space(*at) ? 1 : 2;
    while (at < end &&
           (is_space(end[-1]) || (end - at > 1 && end[-2] == '\xC2' && end[-1] == '\xA0')))
        end -= is_space(end[-1]) ? 1 : 2;
    *text = at;
    return (size_t)(end - at);
}

static uint32_t code_of_text(og_data *data, og_column *column, const char *text, size_t length) {
    length = trim(&text, length);
    if (length == 0)
        return 0;
    uint32_t code = og_dictionary_text(&column->values, &data->pool, text, length);
    if (length == 1 && (unsigned char)*text < OTHER && code <= UINT8_MAX)
        column->of_byte[(unsigned char)*text] = (uint8_t)code;
    return code;
}

size_t og_number_text(double value, char text[OG_NUMBER_SIZE]) {
    size_t length = 0;
    if (fabs(value) < 1e18 && value == (double)(int64_t)value) {
        char digits[OG_NUMBER_SIZE];
        size_t count = 0;
        for (uint64_t rest = (uint64_t)fabs(value); count == 0 || rest > 0; rest /= 10)
            digits[count++] = (char)('0' + rest % 10);
        if (value < 0)
            text[length++] = '-';
        while (count > 0)
            text[length++] = digits[--count];
        text[length] = '\0';
        return length;
    }
    length = (size_t)snprintf(text, OG_NUMBER_SIZE, "%.15g", value);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    return length;
}

static uint32_t code_of_number(og_data *data, og_column *column, double value) {
    if (value >= 0 && value <= 9 && value == (int)value && column->of_byte['0' + (int)value])
        return column->of_byte['0' + (int)value];
    char text[OG_NUMBER_SIZE];
    return isnan(value) ? 0 : code_of_text(data, column, text, og_number_text(value, text));
}

static og_status check_size(const char *source, size_t rows, size_t columns, og_error *error) {
    if (rows > OG_MAX_ROWS)
        return OG_REFUSE(error, "%s has more than 2,000 million rows, which is the limit.", source);
    if (columns > OG_MAX_COLUMNS || (uint64_t)rows * columns > 2 * (uint64_t)OG_MAX_ROWS)
        return OG_REFUSE(error,
                         "%s has more than %s, which is the limit. Save it with one row for each "
                         "rating.",
                         source,
                         columns > OG_MAX_COLUMNS ? "100,000 columns" : "4,000 million cells");
    return OG_OK;
}

og_status og_data_new(const char *source, size_t rows, og_data **data, og_error *error) {
    *data = NULL;
    OG_TRY(check_size(source, rows, 0, error));
    og_data *made = calloc(1, sizeof *made);
    if (!made)
        return OG_NO_MEMORY(error);
    made->source = og_pool_text(&made->pool, source, strlen(source));
    made->row_word = "row";
    made->rows = rows;
    made->columns = OG_NEW(&made->pool, og_column, 0);
    if (made->pool.failed) {
        og_data_free(made);
        return OG_NO_MEMORY(error);
    }
    *data = made;
    return OG_OK;
}

void og_data_free(og_data *data) {
    if (data)
        og_pool_free(&data->pool);
    free(data);
}

og_status og_data_add_column(og_data *data, const char *name, og_error *error) {
    OG_TRY(check_size(data->source, data->rows, data->n_columns + 1, error));
    og_column *columns = og_pool_reserve(&data->pool, data->columns, &data->columns_capacity,
                                         data->n_columns + 1, sizeof *columns);
    if (!columns)
        return OG_NO_MEMORY(error);
    data->columns = columns;
    name = name ? name : "";
    size_t length = trim(&name, strlen(name));
    columns[data->n_columns++] =
        (og_column){.name = og_pool_text(&data->pool, name, length), .width = 1};
    return og_pool_check(&data->pool, error);
}

og_status og_data_add_row(og_data *data, size_t line, og_error *error) {
    OG_TRY(check_size(data->source, data->rows + 1, data->n_columns, error));
    og_line_run last = data->n_lines ? data->lines[data->n_lines - 1] : (og_line_run){0, 1};
    if (line != last.line + (data->rows - last.row)) {
        og_line_run *lines = og_pool_reserve(&data->pool, data->lines, &data->lines_capacity,
                                             data->n_lines + 1, sizeof *lines);
        if (!lines)
            return OG_NO_MEMORY(error);
        data->lines = lines;
        lines[data->n_lines++] = (og_line_run){data->rows, line};
    }
    data->rows++;
    return OG_OK;
}

size_t og_data_line(const og_data *data, size_t row) {
    row += data->removed_rows;
    size_t before = 0; /* runs that start at or before the row */
    for (size_t end = data->n_lines; before < end;) {
        size_t middle = before + (end - before) / 2;
        if (data->lines[middle].row <= row)
            before = middle + 1;
        else
            end = middle;
    }
    og_line_run run = before ? data->lines[before - 1] : (og_line_run){0, 1};
    return run.line + (row - run.row);
}

static og_status reach_column(og_data *data, size_t column, og_error *error) {
    while (data->n_columns <= column)
        OG_TRY(og_data_add_column(data, "", error));
    return OG_OK;
}

static og_status set_code(og_data *data, size_t row, og_column *column, uint32_t code,
                          og_error *error) {
    if (code || row < column->length)
        store(data, column, row, 1, &code);
    return og_pool_check(&data->pool, error);
}

og_status og_refuse_long_cell(const char *source, const char *row_word, size_t line, size_t column,
                              og_error *error) {
    return OG_REFUSE(error,
                     "%s, %s %zu, column %zu: the cell is longer than a megabyte, which is the "
                     "limit. Shorten it, or delete the column.",
                     source, row_word, line, column + 1);
}

og_status og_data_set_text(og_data *data, size_t row, size_t column, const char *text,
                           size_t length, og_error *error) {
    OG_TRY(reach_column(data, column, error));
    if (length > OG_MAX_FIELD)
        return og_refuse_long_cell(data->source, data->row_word, og_data_line(data, row), column,
                                   error);
    og_column *to = &data->columns[column];
    return set_code(data, row, to, code_of_text(data, to, text, length), error);
}

og_status og_data_set_number(og_data *data, size_t row, size_t column, double value,
                             og_error *error) {
    OG_TRY(reach_column(data, column, error));
    og_column *to = &data->columns[column];
    return set_code(data, row, to, code_of_number(data, to, value), error);
}

/* For a dictionary too large for the cache: asks for every slot before it needs the first. */
static void code_prefetched(og_data *data, og_column *column, const char *bytes,
                            const og_span *spans, size_t count, uint32_t *codes) {
    og_dictionary *values = &column->values;
    const char *texts[BATCH];
    size_t lengths[BATCH];
    uint64_t keys[BATCH];
    for (size_t i = 0; i < count; i++) {
        texts[i] = bytes + spans[i].start;
        lengths[i] = trim(&texts[i], spans[i].length);
        keys[i] = og_padded_text_key(texts[i], lengths[i]);
        OG_PREFETCH(og_dictionary_home(values, keys[i]));
    }
    for (size_t i = 0; i < count; i++) {
        codes[i] = lengths[i] > sizeof *keys ? og_dictionary_home(values, keys[i])->code : 0;
        OG_PREFETCH(&values->texts[codes[i]]);
    }
    for (size_t i = 0; i < count; i++)
        OG_PREFETCH(values->texts[codes[i]]);
    for (size_t i = 0; i < count; i++) {
        codes[i] = og_dictionary_find(values, keys[i], texts[i], lengths[i]);
        if (!codes[i] && lengths[i] > 0)
            codes[i] = og_dictionary_insert(values, &data->pool, keys[i], texts[i], lengths[i]);
    }
}

static void code_spans(og_data *data, og_column *column, const char *bytes, const og_span *spans,
                       size_t count, uint32_t *codes) {
    if (column->values.n_slots > CACHED_SLOTS) {
        code_prefetched(data, column, bytes, spans, count, codes);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const char *text = bytes + spans[i].start;
        size_t length = spans[i].length;
        uint32_t code =
            og_dictionary_find(&column->values, og_padded_text_key(text, length), text, length);
        codes[i] = code ? code : code_of_text(data, column, text, length);
    }
}

/* Without a branch for a cell, since blanks fall at random. */
void og_digest_spans(const char *bytes, const og_span *spans, size_t rows, size_t columns,
                     og_digest *to) {
    uint8_t *restrict initials = to->initials;
    for (size_t row = 0; row < rows; row++) {
        const og_span *span = spans + row * columns, *end = span + columns;
        for (uint8_t *at = initials + row; span < end; span++, at += rows) {
            uint32_t initial = (unsigned char)bytes[span->start] & -(uint32_t)(span->length != 0);
            *at = (uint8_t)(span->length + initial / OTHER > 1 ? OTHER : initial);
        }
    }
    og_span *restrict others = to->others;
    for (size_t column = 0; column < columns; column++, initials += rows) {
        const uint8_t *first = memchr(initials, OTHER, rows);
        for (size_t row = first ? (size_t)(first - initials) : rows; row < rows; row++) {
            *others = spans[row * columns + column];
            others += initials[row] / OTHER;
        }
    }
    *to = (og_digest){initials, others};
}

/* Gives the codes that `of_byte` knows, and says whether any cell is left. */
OG_KERNEL static bool code_initials(const uint8_t *restrict of_byte,
                                    const uint8_t *restrict initials, size_t count,
                                    uint32_t *restrict codes) {
    uint8_t known[BATCH], left = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        known[i] = of_byte[initials[i]];
    for (size_t i = 0; i < count; i++) {
        codes[i] = known[i];
        left |= initials[i] & (uint8_t)(0 - (known[i] == 0));
    }
    return left != 0;
}

/* Values are numbered in order of appearance, so a new character waits for the cells above it. */
static void code_rest(og_data *data, og_column *column, const char *bytes, og_digest *from,
                      size_t count, uint32_t *codes) {
    uint32_t places[BATCH + 1], found[BATCH];
    for (size_t i = 0; i < count; i++) {
        size_t n = 0;
        for (; i < count && (codes[i] != 0) | (from->initials[i] % OTHER == 0); i++) {
            places[n] = (uint32_t)i;
            n += from->initials[i] == OTHER;
        }
        code_spans(data, column, bytes, from->others, n, found);
        from->others += n;
        for (size_t j = 0; j < n; j++)
            codes[places[j]] = found[j];
        if (i < count)
            codes[i] = code_of_text(data, column, (const char *)from->initials + i, 1);
    }
}

void og_data_set_digest(og_data *data, size_t first, size_t column, const char *bytes,
                        og_digest *from, size_t count) {
    og_column *to = &data->columns[column];
    uint32_t codes[BATCH];
    for (size_t done = 0; done < count; done += BATCH) {
        size_t size = batch_size(done, count);
        if (code_initials(to->of_byte, from->initials, size, codes))
            code_rest(data, to, bytes, from, size, codes);
        from->initials += size;
        store(data, to, first + done, size, codes);
    }
}

/* `values` are ints if `whole`, and otherwise doubles. */
static og_status add_numbers(og_data *data, const char *name, const void *values, bool whole,
                             og_error *error) {
    OG_TRY(og_data_add_column(data, name, error));
    og_column *column = &data->columns[data->n_columns - 1];
    uint32_t codes[BATCH], of_small[SMALL_NUMBERS] = {0};
    for (size_t first = 0; first < data->rows; first += BATCH) {
        size_t count = batch_size(first, data->rows);
        for (size_t i = 0, row = first; i < count; i++, row++) {
            double value = !whole ? ((const double *)values)[row]
                           : ((const int *)values)[row] == INT_MIN
                               ? NAN
                               : (double)((const int *)values)[row];
            bool small = value >= 0 && value < SMALL_NUMBERS && value == (int)value;
            if (small && !of_small[(int)value])
                of_small[(int)value] = code_of_number(data, column, value);
            codes[i] = small ? of_small[(int)value] : code_of_number(data, column, value);
        }
        store(data, column, first, count, codes);
    }
    return og_pool_check(&data->pool, error);
}

og_status og_data_add_numbers(og_data *data, const char *name, const double *values,
                              og_error *error) {
    return add_numbers(data, name, values, false, error);
}

og_status og_data_add_integers(og_data *data, const char *name, const int *values,
                               og_error *error) {
    return add_numbers(data, name, values, true, error);
}

og_status og_data_add_texts(og_data *data, const char *name, const char *const *values,
                            og_error *error) {
    OG_TRY(og_data_add_column(data, name, error));
    for (size_t row = 0; row < data->rows; row++)
        if (values[row])
            OG_TRY(og_data_set_text(data, row, data->n_columns - 1, values[row],
                                    strlen(values[row]), error));
    return OG_OK;
}

og_status og_data_add_factor(og_data *data, const char *name, const int *codes,
                             const char *const *levels, size_t n_levels, bool ordered,
                             og_error *error) {
    OG_TRY(og_data_add_column(data, name, error));
    og_column *column = &data->columns[data->n_columns - 1];
    uint32_t *of_level = OG_NEW(&data->pool, uint32_t, n_levels), batch[BATCH];
    if (!of_level)
        return OG_NO_MEMORY(error);
    for (size_t level = 0; level < n_levels; level++)
        if (levels[level] && ordered)
            of_level[level] = code_of_text(data, column, levels[level], strlen(levels[level]));
    column->n_levels = ordered ? column->values.count : 0;
    for (size_t first = 0; first < data->rows; first += BATCH) {
        size_t count = batch_size(first, data->rows);
        for (size_t i = 0; i < count; i++) {
            int code = codes[first + i];
            const char *level = code >= 1 && (size_t)code <= n_levels ? levels[code - 1] : NULL;
            if (level && !of_level[code - 1])
                of_level[code - 1] = code_of_text(data, column, level, strlen(level));
            batch[i] = level ? of_level[code - 1] : 0;
        }
        store(data, column, first, count, batch);
    }
    og_pool_release(&data->pool, of_level);
    return og_pool_check(&data->pool, error);
}

og_status og_data_declare(og_data *data, size_t column, og_declaration declaration,
                          og_error *error) {
    OG_TRY(reach_column(data, column, error));
    og_column *to = &data->columns[column];
    og_declaration *all = og_pool_reserve(&data->pool, to->declarations, &to->declarations_capacity,
                                          to->n_declarations + 1, sizeof *all);
    if (!all)
        return OG_NO_MEMORY(error);
    const char **texts[] = {&declaration.text, &declaration.label};
    for (size_t i = 0; i < OG_LENGTH(texts); i++)
        if (*texts[i]) {
            size_t length = trim(texts[i], strlen(*texts[i]));
            *texts[i] = og_pool_text(&data->pool, *texts[i], length);
        }
    to->declarations = all;
    to->declares_missing |= !declaration.label;
    all[to->n_declarations++] = declaration;
    return og_pool_check(&data->pool, error);
}

void og_data_note(og_data *data, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    og_list_add(&data->notes, &data->pool, og_pool_vformat(&data->pool, format, arguments));
    va_end(arguments);
}

void og_data_remove_first_rows(og_data *data, size_t count) {
    for (og_column *column = data->columns; column < data->columns + data->n_columns; column++) {
        column->length = column->length > count ? column->length - count : 0;
        if (column->length > 0)
            memmove(column->codes, (char *)column->codes + count * column->width,
                    column->length * column->width);
    }
    data->rows -= count;
    data->removed_rows += count;
}

void og_data_close(og_data *data) {
    for (size_t column = 0; column < data->n_columns; column++)
        og_dictionary_close(&data->columns[column].values, &data->pool);
}
