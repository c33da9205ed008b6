/* The table that every reader fills. A column stores each distinct value once, as text, and a code
 * of one, two or four bytes for each row. What the values mean is decided later, by the plan.
 *
 * A source with named columns calls og_data_add_column for each. A raw grid, such as a sheet, sets
 * its cells from the very first row, and then og_data_take_header finds the names among them.
 * Either adds rows with og_data_add_row, unless og_data_new was told their number. */
#ifndef OG_DATA_COLUMNS_H
#define OG_DATA_COLUMNS_H

#include "base/text.h"
#include "data/dictionary.h"
#include "data/options.h"

enum {
    OG_MAX_COLUMNS = 100000,
    OG_MAX_ROWS = 2000000000,
    OG_MAX_FIELD = 1 << 20, /* bytes in one cell */
    OG_NUMBER_SIZE = 32
};

/* One code a row. Rows from `length` on have code 0. */
typedef struct {
    const void *codes;
    size_t length;
    unsigned width; /* in bytes */
} og_codes;

static inline uint32_t og_codes_at(og_codes codes, size_t row) {
    if (row >= codes.length)
        return 0;
    return codes.width == 1   ? ((const uint8_t *)codes.codes)[row]
           : codes.width == 2 ? ((const uint16_t *)codes.codes)[row]
                              : ((const uint32_t *)codes.codes)[row];
}

void og_codes_read(og_codes codes, size_t first, size_t count, uint32_t *out);

/* What a file says of some values: their label, or that they are not answers. */
typedef struct {
    double low, high;
    const char *text;  /* the value, when it is not a number */
    const char *label; /* NULL declares the values missing */
} og_declaration;

typedef struct {
    const char *name;     /* "" when the header gives none */
    og_dictionary values; /* some may occur in no row; code 0 is an empty cell */
    void *codes;
    size_t length, capacity; /* in rows */
    unsigned width;
    uint8_t of_byte[129]; /* a short cut to the code of each one-character value; 0: unknown */
    og_declaration *declarations;
    size_t n_declarations, declarations_capacity;
    bool declares_missing;
    uint32_t n_levels; /* codes 1..n_levels are the levels of an ordered factor, lowest first */
} og_column;

static inline og_codes og_column_codes(const og_column *column) {
    return (og_codes){column->codes, column->length, column->width};
}

static inline const char *og_column_value(const og_column *column, uint32_t code) {
    return code ? column->values.texts[code] : "";
}

static inline const char *og_column_cell(const og_column *column, size_t row) {
    return og_column_value(column, og_codes_at(og_column_codes(column), row));
}

/* From `row` on, rows are on consecutive lines. */
typedef struct {
    size_t row, line;
} og_line_run;

struct og_data {
    og_pool pool;
    const char *source;
    const char *row_word; /* for messages: "row" unless the reader says "line" */
    /* The file states its own layout and valid codes, which the reader has put in the options.
     * Nothing is guessed or second-guessed: only an empty cell is missing, and labels are exact. */
    bool stated;
    size_t rows;
    bool has_header;     /* og_data_take_header found one */
    size_t removed_rows; /* titles and headers, which `lines` still counts */
    og_column *columns;
    size_t n_columns, columns_capacity;
    og_line_run *lines;
    size_t n_lines, lines_capacity;
    og_list notes;
};

/* The new column is the last, and empty. */
OG_CHECKED og_status og_data_add_column(og_data *data, const char *name, og_error *error);
/* The new row is the last, and empty. Messages will call it `line`. */
OG_CHECKED og_status og_data_add_row(og_data *data, size_t line, og_error *error);
size_t og_data_line(const og_data *data, size_t row);

/* These take cells in any order, and add unnamed columns up to `column`. Text is UTF-8, and loses
 * the spaces around it. NaN is an empty cell. */
OG_CHECKED og_status og_data_set_text(og_data *data, size_t row, size_t column, const char *text,
                                      size_t length, og_error *error);
OG_CHECKED og_status og_data_set_number(og_data *data, size_t row, size_t column, double value,
                                        og_error *error);

OG_CHECKED og_status og_refuse_long_cell(const char *source, const char *row_word, size_t line,
                                         size_t column, og_error *error);

typedef struct {
    uint32_t start, length;
} og_span;

/* Cells of text in a form that is quick to store. Making it needs no data, so another thread can.
 */
typedef struct {
    uint8_t *initials; /* a cell of one ASCII character is that, an empty one 0, any other 128 */
    og_span *others;   /* those others, in order */
} og_digest;

/* Takes spans of `bytes` row after row, writes them column after column, and moves `to` past them.
 * It needs room for every cell among the others too. */
void og_digest_spans(const char *bytes, const og_span *spans, size_t rows, size_t columns,
                     og_digest *to);
/* Sets `count` cells of a column that exists, from row `first` down, and moves `from` past them.
 * Eight bytes after each span must be readable. Check the data's pool afterwards. */
void og_data_set_digest(og_data *data, size_t first, size_t column, const char *bytes,
                        og_digest *from, size_t count);

/* Whole columns from R, where INT_MIN is an empty cell. A factor's codes count from 1. */
OG_CHECKED og_status og_data_add_integers(og_data *data, const char *name, const int *values,
                                          og_error *error);
OG_CHECKED og_status og_data_add_factor(og_data *data, const char *name, const int *codes,
                                        const char *const *levels, size_t n_levels, bool ordered,
                                        og_error *error);

/* Before or after the cells are set. A value label names a category, or an element of a facet:
 *
 *     (og_declaration){.low = 1, .high = 1, .label = "Never"}
 *     (og_declaration){.low = 97, .high = INFINITY}       missing codes; their cells are counted
 *     (og_declaration){.text = "X"}
 */
OG_CHECKED og_status og_data_declare(og_data *data, size_t column, og_declaration declaration,
                                     og_error *error);
/* A whole sentence, shown under how the file was read. */
void og_data_note(og_data *data, const char *format, ...) OG_PRINTF(2, 3);

/* Names the columns of a raw grid from its header, and removes the rows down to the header's
 * last. Obeys --header-row and --no-header. */
OG_CHECKED og_status og_data_take_header(og_data *data, const og_read_options *options,
                                         og_error *error);
void og_data_remove_first_rows(og_data *data, size_t count);
/* Optional, once every cell is set: gives back the memory that only filling needs. */
void og_data_close(og_data *data);

/* `value` to 15 digits, with a point whatever the locale. Gives the length. */
size_t og_number_text(double value, char text[OG_NUMBER_SIZE]);

#endif
