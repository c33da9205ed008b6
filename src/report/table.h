/* A table is a view: each column points at one member of an array of structs, so that describing
 * a result copies nothing.
 *
 *     OG_COLUMN(table, rows, se, "S.E.", 2);
 */
#ifndef OG_REPORT_TABLE_H
#define OG_REPORT_TABLE_H

#include <limits.h>
#include <math.h>
#include <stdint.h>

#include "base/pool.h"

/* The values that mean "does not exist": NaN, NULL, the largest unsigned value, the smallest
 * signed one, and a negative og_maybe. An infinite real does not exist either. */
typedef signed char og_maybe;

typedef enum {
    OG_STORE_DOUBLE,
    OG_STORE_INT,
    OG_STORE_INT64,
    OG_STORE_UINT8,
    OG_STORE_UINT32,
    OG_STORE_SIZE,
    OG_STORE_BOOL,
    OG_STORE_MAYBE,
    OG_STORE_TEXT,
    OG_STORE_LABEL /* a uint32_t or enum that indexes `labels` */
} og_store;

enum {
    OG_COLUMN_NO_TERMINAL = 1, /* too much detail for the terminal */
    OG_COLUMN_NO_PAGE = 2,
    OG_COLUMN_FILES_ONLY = OG_COLUMN_NO_TERMINAL | OG_COLUMN_NO_PAGE,
    OG_COLUMN_PROSE = 4,   /* sentences, to be wrapped */
    OG_COLUMN_GROUPS = 8,  /* a run of equal values is shown once */
    OG_COLUMN_VERDICT = 16 /* met, not_met, cannot_tell or not_applicable */
};

typedef struct {
    const char *name, *heading;
    og_store store;
    int decimals; /* for people; -1 shows what the number needs. Files get every digit. */
    unsigned flags;
    const char *first;
    size_t stride;
    const char *const *labels;
} og_table_column;

struct og_table {
    og_pool *pool;
    const char *name, *title;
    const char *note;   /* shown beneath it, or NULL */
    const char *parent; /* the named table that has all its rows, when it has no name itself */
    size_t rows;
    og_table_column *columns;
    size_t n_columns, capacity;
    /* When only some rows fit, writers show those for which this is largest (NULL: the first). */
    double (*interest)(const og_table *table, size_t row);
    const char *interest_column; /* or, more simply, this column */
    const char *interest_words;  /* "worst-fitting" */
};

#define OG_NUMBER_UNLESS(type, absent)                                                             \
    (*(const type *)cell == (absent) ? NAN : (double)*(const type *)cell)

/* As og_table_number and og_table_text, for a row that exists. */
static inline double og_stored_number(const og_table_column *column, size_t row) {
    const void *cell = column->first + row * column->stride;
    if (column->store == OG_STORE_DOUBLE)
        return isfinite(*(const double *)cell) ? *(const double *)cell : NAN;
    switch (column->store) {
    case OG_STORE_INT:
        return OG_NUMBER_UNLESS(int, INT_MIN);
    case OG_STORE_INT64:
        return OG_NUMBER_UNLESS(int64_t, INT64_MIN);
    case OG_STORE_UINT8:
        return OG_NUMBER_UNLESS(uint8_t, UINT8_MAX);
    case OG_STORE_UINT32:
        return OG_NUMBER_UNLESS(uint32_t, UINT32_MAX);
    case OG_STORE_SIZE:
        return OG_NUMBER_UNLESS(size_t, SIZE_MAX);
    case OG_STORE_BOOL:
        return *(const bool *)cell;
    case OG_STORE_MAYBE:
        return *(const og_maybe *)cell < 0 ? NAN : (double)(*(const og_maybe *)cell != 0);
    default:
        return NAN;
    }
}

static inline const char *og_stored_text(const og_table_column *column, size_t row) {
    const void *cell = column->first + row * column->stride;
    if (column->store == OG_STORE_TEXT)
        return *(const char *const *)cell;
    bool labelled = column->store == OG_STORE_LABEL && *(const uint32_t *)cell != UINT32_MAX;
    return labelled ? column->labels[*(const uint32_t *)cell] : NULL;
}

og_table *og_table_new(og_pool *pool, const char *name, const char *title, size_t rows);
void og_table_add(og_table *table, og_table_column column);
/* Adds flags to the columns named, which are separated by spaces. */
void og_table_mark(og_table *table, const char *names, unsigned flags);

// clang-format off
#define OG_STORE_OF(value) _Generic((value),                                                       \
    double: OG_STORE_DOUBLE, int: OG_STORE_INT, int64_t: OG_STORE_INT64,                           \
    uint8_t: OG_STORE_UINT8, unsigned: OG_STORE_UINT32, unsigned long: OG_STORE_SIZE,              \
    unsigned long long: OG_STORE_SIZE, bool: OG_STORE_BOOL, og_maybe: OG_STORE_MAYBE,              \
    const char *: OG_STORE_TEXT)
// clang-format on

/* `first` points at the value in row 0. */
#define OG_COLUMN_AT(table, name, first, stride, heading, decimals)                                \
    og_table_add((table), (og_table_column){(name), (heading), OG_STORE_OF(*(first)), (decimals),  \
                                            0, (const char *)(first), (stride), NULL})
/* Named after the member. `rows` must not be NULL. */
#define OG_COLUMN(table, rows, member, heading, decimals)                                          \
    OG_COLUMN_AT(table, #member, &(rows)->member, sizeof *(rows), heading, decimals)
#define OG_LABEL_COLUMN(table, rows, member, heading, labels)                                      \
    og_table_add((table),                                                                          \
                 (og_table_column){#member, (heading), OG_STORE_LABEL, 0, 0,                       \
                                   (const char *)&(rows)->member, sizeof *(rows), (labels)})

#endif
