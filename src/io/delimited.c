/* Delimited text into columns. One batch of rows is stored while the next is split. */
#include <glib.h>

#include "data/plan/values.h"
#include "io/batches.h"
#include "io/delimiter.h"

enum { SNIFFED = 1 << 16, ALONE = 1 << 17 }; /* bytes; a thread gains nothing on a short file */

/* From `row` on, records have `width` fields. */
typedef struct {
    size_t row, width;
} width_run;

typedef enum { STORING, SPLITTING, JOBS } job;

typedef struct {
    og_data *data;
    width_run *widths;
    size_t n_widths, widths_capacity;
    og_batch *ready, *next;
    og_status status[JOBS];
    og_error errors[JOBS];
    og_batches batches;
} reader;

static og_status note_width(reader *in, size_t width, og_error *error) {
    if (in->n_widths > 0 && in->widths[in->n_widths - 1].width == width)
        return OG_OK;
    in->widths = og_pool_reserve(&in->data->pool, in->widths, &in->widths_capacity,
                                 in->n_widths + 1, sizeof *in->widths);
    if (!in->widths)
        return OG_NO_MEMORY(error);
    in->widths[in->n_widths++] = (width_run){in->data->rows, width};
    return OG_OK;
}

static og_status store_batch(reader *in, og_batch batch, og_error *error) {
    og_data *data = in->data;
    for (size_t row = 0; row < batch.n_rows;) {
        size_t stride = batch.rows[row].stride, first = data->rows;
        for (; row < batch.n_rows && batch.rows[row].stride == stride; row++) {
            OG_TRY(note_width(in, batch.rows[row].width, error));
            OG_TRY(og_data_add_row(data, batch.rows[row].line, error));
        }
        while (data->n_columns < stride)
            OG_TRY(og_data_add_column(data, "", error));
        for (size_t column = 0; column < stride; column++)
            og_data_set_digest(data, first, column, batch.bytes, &batch.cells, data->rows - first);
    }
    return og_pool_check(&data->pool, error);
}

static void do_job(void *context, size_t which, size_t thread) {
    (void)thread;
    reader *in = context;
    in->status[which] = which == STORING
                            ? store_batch(in, *in->ready, &in->errors[which])
                            : og_batches_next(&in->batches, in->next, &in->errors[which]);
}

static og_status read_records(reader *in, const og_run *run, og_error *error) {
    og_run alone = og_run_nested(run);
    while (!in->batches.finished) {
        og_run_tasks(in->batches.done < ALONE ? &alone : run, JOBS, do_job, in);
        for (job which = STORING; which < JOBS; which++)
            if (in->status[which] != OG_OK) {
                og_error_set(error, "%s", in->errors[which].message);
                return in->status[which];
            }
        og_batch *stored = in->ready;
        in->ready = in->next;
        in->next = stored;
        OG_TRY(og_run_tick(run, "Reading", in->batches.done, in->batches.stream->total, error));
    }
    return store_batch(in, *in->ready, error);
}

/* Each distinct value is checked once, which is far less text than the file. */
static og_status check_text(const og_data *data, og_error *error) {
    size_t first = data->rows;
    for (const og_column *column = data->columns; column < data->columns + data->n_columns;
         column++) {
        uint32_t code = 1;
        while (code <= column->values.count &&
               g_utf8_validate(column->values.texts[code], -1, NULL))
            code++;
        for (size_t row = 0; code <= column->values.count && row < first; row++)
            if (og_codes_at(og_column_codes(column), row) == code)
                first = row;
    }
    return first < data->rows
               ? og_refuse_bytes(data->source, og_data_line(data, first), NULL, error)
               : OG_OK;
}

/* Whether the cells past the header look like a note in the margin, and not like the end of a row
 * that a stray delimiter has pushed to the right. */
static bool is_marginal(const og_data *data, size_t row, size_t header, size_t width) {
    const og_column *last = &data->columns[header - 1];
    const char *usual = "";
    for (size_t other = 0; !*usual && other < data->rows && other < 200; other++)
        usual = other == row ? "" : og_column_cell(last, other);
    const char *own = og_column_cell(last, row);
    if (og_is_number(own) && !og_is_number(usual) && !og_is_missing(usual))
        return false;
    for (size_t column = header; column < width; column++) {
        const char *text = og_column_cell(&data->columns[column], row);
        if (og_is_number(text) ||
            (*text && og_dictionary_find(&last->values, og_text_key(text, strlen(text)), text,
                                         strlen(text))))
            return false;
    }
    return true;
}

/* R's write.table gives the row names no header, so every name stands one place too far left. */
static bool has_row_names(const reader *in, const width_run *header) {
    const og_data *data = in->data;
    if (header + 2 != in->widths + in->n_widths || header[1].row != data->removed_rows ||
        header[1].width != header->width + 1 || data->columns[header->width].values.count == 0 ||
        data->columns[0].values.count < data->rows)
        return false;
    for (size_t column = header->width; column > 0; column--)
        data->columns[column].name = data->columns[column - 1].name;
    data->columns[0].name = "";
    return true;
}

static og_status refuse_width(const og_data *data, size_t row, size_t width, size_t header,
                              og_error *error) {
    return OG_REFUSE(error,
                     "%s, line %zu, has %zu cells where the header has %zu, so its values may "
                     "stand in the wrong columns. %s",
                     data->source, og_data_line(data, row), width, header,
                     width > header ? "Put quotation marks round any cell that holds the "
                                      "separator, or name the header's line with --header-row."
                                    : "Write NA for each missing value.");
}

static og_status check_widths(const reader *in, og_error *error) {
    og_data *data = in->data;
    const width_run *header = in->widths, *end = in->widths + in->n_widths;
    size_t first = data->removed_rows, short_rows = 0, first_short = 0;
    while (header + 1 < end && header[1].row < first)
        header++;
    if (data->rows == 0 || has_row_names(in, header))
        return OG_OK;
    size_t named = header->width;
    for (size_t column = named; column < data->n_columns; column++)
        named = *data->columns[column].name || !data->has_header ? column + 1 : named;
    size_t needed = named;
    while (needed > 0 && data->has_header && !*data->columns[needed - 1].name)
        needed--;
    for (const width_run *run = header; run < end; run++) {
        size_t from = run->row > first ? run->row - first : 0;
        size_t to = run + 1 < end ? run[1].row - first : data->rows;
        for (size_t row = from; run->width > named && row < to; row++)
            if (!is_marginal(data, row, named, run->width))
                return refuse_width(data, row, run->width, named, error);
        if (run->width >= needed || run->width < 2 || from >= to)
            continue;
        if (in->batches.records.delimiter == ' ' &&
            og_is_number(og_column_cell(&data->columns[run->width - 1], from)))
            return refuse_width(data, from, run->width, named, error);
        first_short = short_rows ? first_short : from;
        short_rows += to - from;
    }
    if (short_rows > 0)
        og_data_note(data,
                     "%s row%s fewer cells than the header (%sline %zu); the last cells were taken "
                     "to be empty.",
                     og_count_text(&data->pool, short_rows), short_rows == 1 ? " has" : "s have",
                     short_rows == 1 ? "" : "the first is ", og_data_line(data, first_short));
    return og_pool_check(&data->pool, error);
}

og_status og_stream_read_delimited(og_stream *stream, const og_spec *spec, og_data *data,
                                   og_error *error) {
    og_batch ready = {0}, next = {0};
    reader in = {.data = data,
                 .ready = &ready,
                 .next = &next,
                 .batches = {.stream = stream, .encoding = spec->read.encoding, .records.line = 1}};
    data->row_word = "line";
    OG_TRY(og_stream_fill(stream, SNIFFED, error));
    og_stream_skip(stream, og_byte_order_mark(stream->bytes, stream->size));
    size_t preamble = 0;
    OG_TRY(og_find_delimiter(stream->bytes, stream->size, spec->read.delimiter, stream->pool,
                             &in.batches.records.delimiter, &preamble, error));
    og_stream_skip(stream, preamble);
    og_team team;
    og_run run = og_run_with_team(&spec->run, &team);
    og_status status = read_records(&in, &run, error);
    og_team_end(&team);
    OG_TRY(status);
    OG_TRY(check_text(data, error));
    if (data->rows == 0)
        return OG_OK;
    OG_TRY(og_data_take_header(data, &spec->read, error));
    return check_widths(&in, error);
}

og_status og_read_delimited(const og_input *input, og_spec *spec, og_data *data, og_error *error) {
    og_pool scratch = {0};
    og_input text = *input;
    og_status status = spec->read.encoding
                           ? og_input_decode(input, spec->read.encoding, &scratch, &text, error)
                           : OG_OK;
    og_stream stream = {.pool = &scratch,
                        .name = input->name,
                        .memory = text.bytes,
                        .left = text.size,
                        .total = text.size};
    if (status == OG_OK)
        status = og_stream_read_delimited(&stream, spec, data, error);
    og_pool_free(&scratch);
    return status;
}
