#include "io/batches.h"

enum { WINDOW = 1 << 16, ROWS_A_WINDOW = 64, LONGEST_RECORD = 1 << 25 };

static og_status digest_rows(og_batches *in, og_batch *batch, og_error *error) {
    og_pool *pool = in->stream->pool;
    og_digest *all = &batch->cells;
    size_t count = in->waiting * in->stride;
    all->initials =
        og_pool_reserve(pool, all->initials, &batch->initials_capacity, batch->n_cells + count, 1);
    all->others = og_pool_reserve(pool, all->others, &batch->others_capacity,
                                  batch->n_others + count, sizeof *all->others);
    if (!all->initials || !all->others)
        return OG_NO_MEMORY(error);
    og_digest end = {all->initials + batch->n_cells, all->others + batch->n_others};
    og_digest_spans(in->stream->bytes, in->spans, in->waiting, in->stride, &end);
    batch->n_cells += count;
    batch->n_others = (size_t)(end.others - all->others);
    in->waiting = 0;
    return OG_OK;
}

static og_status refuse_quote(const og_batches *in, size_t line, og_error *error) {
    return OG_REFUSE(error,
                     "%s, line %zu: a quotation mark (\") opens here and is not closed, so it "
                     "would swallow the lines below. Remove it, or close it.",
                     in->stream->name, line);
}

/* Two stray quotes in one column enclose the rows between them, and leave a record of the usual
 * width. Prose differs from those rows by its spaces. */
static bool swallows_rows(const char *text, size_t length, char delimiter, size_t width) {
    size_t lines = 0, delimiters = 0;
    for (size_t at = 0; at < length; at++) {
        if (text[at] == delimiter && text[at + 1] == ' ')
            return false;
        delimiters += text[at] == delimiter;
        lines += text[at] == '\n';
    }
    return width > 2 && lines > 0 && delimiters == lines * (width - 1);
}

static og_status check_fields(const og_batches *in, const og_span *fields, size_t width,
                              size_t line, og_error *error) {
    for (size_t i = 0; i < width; i++) {
        if (swallows_rows(in->stream->bytes + fields[i].start, fields[i].length,
                          in->records.delimiter, width))
            return refuse_quote(in, line, error);
        if (fields[i].length > OG_MAX_FIELD)
            return og_refuse_long_cell(in->stream->name, "line", line, i, error);
    }
    return OG_OK;
}

/* The record's fields follow the waiting rows. */
static og_status add_record(og_batches *in, og_batch *batch, size_t width, size_t line,
                            og_error *error) {
    og_span *fields = in->spans + in->waiting * in->stride;
    if (width > in->stride || width < in->stride / 4) {
        OG_TRY(digest_rows(in, batch, error));
        fields = memmove(in->spans, fields, width * sizeof *fields);
        in->stride = width;
    }
    for (size_t i = width; i < in->stride; i++)
        fields[i] = (og_span){0, 0};
    if (batch->n_rows == batch->rows_capacity)
        batch->rows = og_pool_reserve(in->stream->pool, batch->rows, &batch->rows_capacity,
                                      batch->n_rows + 1, sizeof *batch->rows);
    if (!batch->rows)
        return OG_NO_MEMORY(error);
    batch->rows[batch->n_rows++] = (og_batch_row){line, (uint32_t)width, (uint32_t)in->stride};
    in->waiting++;
    return OG_OK;
}

static og_status split_window(og_batches *in, og_batch *batch, og_error *error) {
    og_stream *stream = in->stream;
    og_records *records = &in->records;
    uint32_t *marks = og_pool_reserve(stream->pool, records->marks, &in->marks_capacity,
                                      stream->size + OG_SPARE_MARKS, sizeof *marks);
    if (!marks)
        return OG_NO_MEMORY(error);
    og_records_start(records, stream->bytes, stream->size, stream->ended, marks);
    for (;;) {
        size_t needed = (in->waiting + 1) * in->stride + og_records_most_fields(records);
        if (needed > in->spans_capacity)
            in->spans = og_pool_reserve(stream->pool, in->spans, &in->spans_capacity, needed,
                                        sizeof *in->spans);
        if (!in->spans)
            return OG_NO_MEMORY(error);
        og_span *fields = in->spans + in->waiting * in->stride;
        size_t line = records->line, start = records->at, width = 0;
        og_record_result result = og_records_next(records, fields, &width);
        if (result == OG_RECORD_OPEN_QUOTE)
            return refuse_quote(in, records->quote_line, error);
        if (result == OG_RECORD_NONE)
            return digest_rows(in, batch, error);
        if (records->line > line + 1 || records->at - start > OG_MAX_FIELD)
            OG_TRY(check_fields(in, fields, width, line, error));
        if (width > 0)
            OG_TRY(add_record(in, batch, width, line, error));
    }
}

og_status og_batches_next(og_batches *in, og_batch *batch, og_error *error) {
    og_stream *stream = in->stream;
    batch->n_rows = batch->n_cells = batch->n_others = 0;
    in->window = in->window ? in->window : WINDOW;
    OG_TRY(og_stream_fill(stream, in->window, error));
    const char *zero = memchr(stream->bytes, '\0', stream->size);
    if (zero)
        return og_refuse_bytes(stream->name, in->records.line + og_line_at(stream->bytes, zero) - 1,
                               in->encoding, error);
    OG_TRY(split_window(in, batch, error));
    in->finished = stream->ended;
    if (!in->finished && in->records.at == 0 && in->window >= LONGEST_RECORD)
        return OG_REFUSE(error,
                         "%s, line %zu: the row runs on for more than 32 megabytes, which is the "
                         "limit. Look there for a quotation mark (\") that is not closed.",
                         stream->name, in->records.line);
    if (in->records.at == 0 || (batch->n_rows < ROWS_A_WINDOW && in->window < LONGEST_RECORD / 8))
        in->window *= 2;
    in->done += in->records.at;
    return og_stream_hand_over(stream, in->records.at, &batch->bytes, &batch->bytes_capacity,
                               error);
}
