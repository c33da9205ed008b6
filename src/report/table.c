#include "report/table.h"

#include <string.h>

og_table *og_table_new(og_pool *pool, const char *name, const char *title, size_t rows) {
    og_table *table = OG_NEW(pool, og_table, 1);
    if (table)
        *table = (og_table){.pool = pool, .name = name, .title = title, .rows = rows};
    return table;
}

void og_table_add(og_table *table, og_table_column column) {
    og_table_column *columns = table
                                   ? og_pool_reserve(table->pool, table->columns, &table->capacity,
                                                     table->n_columns + 1, sizeof *columns)
                                   : NULL;
    if (!columns)
        return;
    table->columns = columns;
    columns[table->n_columns++] = column;
}

void og_table_mark(og_table *table, const char *names, unsigned flags) {
    for (size_t length = 0; table && *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        for (size_t c = 0; c < table->n_columns; c++) {
            const char *name = table->columns[c].name;
            if (strncmp(name, names, length) == 0 && !name[length])
                table->columns[c].flags |= flags;
        }
    }
}

const char *og_table_name(const og_table *table) {
    return table->name;
}

size_t og_table_rows(const og_table *table) {
    return table->rows;
}

size_t og_table_columns(const og_table *table) {
    return table->n_columns;
}

size_t og_table_find(const og_table *table, const char *column) {
    size_t c = 0;
    /* Writers look columns up row after row, so most names are ruled out without a call. */
    while (c < table->n_columns &&
           (*table->columns[c].name != *column || strcmp(table->columns[c].name, column) != 0))
        c++;
    return c;
}

const char *og_table_column_name(const og_table *table, size_t column) {
    return column < table->n_columns ? table->columns[column].name : NULL;
}

og_type og_table_column_type(const og_table *table, size_t column) {
    switch (column < table->n_columns ? table->columns[column].store : OG_STORE_TEXT) {
    case OG_STORE_DOUBLE:
        return OG_REAL;
    case OG_STORE_BOOL:
    case OG_STORE_MAYBE:
        return OG_BOOLEAN;
    case OG_STORE_TEXT:
    case OG_STORE_LABEL:
        return OG_TEXT;
    default:
        return OG_INTEGER;
    }
}

double og_table_number(const og_table *table, size_t row, size_t column) {
    return row < table->rows && column < table->n_columns
               ? og_stored_number(&table->columns[column], row)
               : NAN;
}

const char *og_table_text(const og_table *table, size_t row, size_t column) {
    return row < table->rows && column < table->n_columns
               ? og_stored_text(&table->columns[column], row)
               : NULL;
}
