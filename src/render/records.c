/* Tables for programs, with every row and digit: CSV (RFC 4180, with Unix line ends) and JSON. */
#include <math.h>

#include "base/kernel.h"
#include "render/escape.h"
#include "render/render.h"
#include "render/stream.h"

enum { COPY_STEP = 32, VALUE_ROOM = OG_NUMBER_ROOM + OG_PLAIN_ROOM };

typedef struct {
    og_table_column column;
    og_type type;
    og_text before; /* the separator, and in JSON the key; COPY_STEP more bytes can be read */
} field;

typedef struct {
    field *fields, *end;
} record_layout;

static record_layout lay_out(og_pool *pool, const og_table *table, bool keyed) {
    field *fields = OG_NEW(pool, field, table->n_columns);
    for (size_t c = 0; fields && c < table->n_columns; c++) {
        fields[c] = (field){table->columns[c], og_table_column_type(table, c), {.pool = pool}};
        og_put(&fields[c].before, c > 0 ? "," : "");
        if (keyed) {
            og_escape_json(&fields[c].before, table->columns[c].name);
            og_put(&fields[c].before, ":");
        }
        og_put_room(&fields[c].before, COPY_STEP);
    }
    return (record_layout){fields, fields ? fields + table->n_columns : NULL};
}

OG_INLINE char *write_number(char *to, const field *own, size_t row, bool json) {
    double value = own->type == OG_TEXT ? NAN : og_stored_number(&own->column, row);
    if (isnan(value))
        return json ? og_copy(to, "null") : to;
    if (own->type == OG_BOOLEAN)
        return value != 0 ? og_copy(to, "true") : og_copy(to, "false");
    return og_number_write(to, value);
}

OG_INLINE void put_field(og_text *out, const field *own, size_t row, bool json) {
    size_t length = own->before.length;
    char *to = og_put_room(out, length + COPY_STEP + VALUE_ROOM);
    if (!to)
        return;
    *to = ',';
    for (size_t done = 0; json && done < length; done += COPY_STEP)
        memcpy(to + done, own->before.bytes + done, COPY_STEP);
    to += length;
    const char *text = own->type == OG_TEXT ? og_stored_text(&own->column, row) : NULL;
    char *end = text ? og_copy_plain(to + json, text) : write_number(to, own, row, json);
    if (end && text && json)
        *to = *end++ = '"';
    og_put_until(out, end ? end : to);
    if (!end)
        (json ? og_escape_json : og_escape_csv)(out, text);
}

static void put_csv_row(og_text *out, const void *context, size_t row) {
    const record_layout *layout = context;
    for (const field *own = layout->fields; own < layout->end; own++)
        put_field(out, own, row, false);
    og_put(out, "\n");
}

og_status og_csv_write(const og_table *table, const og_run *run, const og_sink *sink,
                       og_error *error) {
    og_pool pool = {0};
    og_text header = {.pool = &pool};
    record_layout layout = lay_out(&pool, table, false);
    for (size_t c = 0; c < table->n_columns; c++) {
        og_put(&header, c > 0 ? "," : "");
        og_escape_csv(&header, table->columns[c].name);
    }
    og_put(&header, "\n");
    og_status status = og_flush(&header, sink, error);
    if (status == OG_OK)
        status = og_stream_rows(table->rows, put_csv_row, &layout, run, sink, error);
    og_pool_free(&pool);
    return status;
}

static void put_json_row(og_text *out, const void *context, size_t row) {
    const record_layout *layout = context;
    if (row > 0)
        og_put(out, ",");
    og_put(out, "\n  {");
    for (const field *own = layout->fields; own < layout->end; own++)
        put_field(out, own, row, true);
    og_put(out, "}");
}

static og_status put_json_table(og_text *out, const og_table *table, const og_run *run,
                                const og_sink *sink, og_error *error) {
    record_layout layout = lay_out(out->pool, table, true);
    og_escape_json(out, table->name);
    og_put(out, ":[");
    OG_TRY(og_flush(out, sink, error));
    OG_TRY(og_stream_rows(table->rows, put_json_row, &layout, run, sink, error));
    og_put(out, "]");
    return OG_OK;
}

og_status og_json_write(const og_report *report, og_text *out, const og_sink *sink,
                        og_error *error) {
    og_put(out, "{\"ogive\":\"" OG_VERSION "\",\n\"command\":[");
    for (size_t i = 0; i < report->words.count; i++) {
        og_put(out, i > 0 ? "," : "");
        og_escape_json(out, report->words.entries[i]);
    }
    og_put(out, "],\n\"tables\":{");
    for (size_t t = 0; t < report->n_tables; t++) {
        og_put(out, t > 0 ? ",\n " : "\n ");
        OG_TRY(put_json_table(out, report->tables[t], &report->run, sink, error));
    }
    og_put(out, "},\n");
    OG_TRY(put_json_table(out, report->findings_table, &report->run, sink, error));
    og_put(out, "}\n");
    return og_flush(out, sink, error);
}
