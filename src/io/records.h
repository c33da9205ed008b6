/* Splits delimited text into records and fields, a window at a time. */
#ifndef OG_IO_RECORDS_H
#define OG_IO_RECORDS_H

#include "data/columns.h"

typedef enum {
    OG_RECORD_READ,
    OG_RECORD_NONE,      /* the window holds no more whole records */
    OG_RECORD_OPEN_QUOTE /* the quote that opens on `quote_line` is not closed where it should be */
} og_record_result;

typedef struct {
    char delimiter; /* a space means any run of spaces and tabs */
    size_t line;    /* on which the next record starts */
    size_t quote_line;

    char *bytes;
    bool ended;      /* nothing follows the window */
    uint32_t size;   /* of the window */
    uint32_t at;     /* where the next record starts */
    uint32_t *marks; /* where each delimiter, quote and line end stands, and then `size` */
    size_t next_mark, n_marks;
} og_records;

enum { OG_SPARE_MARKS = 9 };

/* `bytes` is followed by eight NULs, and `marks` has room for `size` + OG_SPARE_MARKS. */
void og_records_start(og_records *records, char *bytes, size_t size, bool ended, uint32_t *marks);

/* The most fields that the rest of the window can hold. */
static inline size_t og_records_most_fields(const og_records *records) {
    return records->n_marks - records->next_mark + 1;
}

/* Gives the fields of the next record, or none for an empty line. Doubled quotes are halved in
 * place. */
og_record_result og_records_next(og_records *records, og_span *fields, size_t *count);

#endif
