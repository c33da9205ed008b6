/* Delimited text, a window at a time, into batches of rows that are ready to store. It shares
 * nothing with the storing but the batch, so the next can be made while one is stored. */
#ifndef OG_IO_BATCHES_H
#define OG_IO_BATCHES_H

#include "io/records.h"
#include "io/stream.h"

typedef struct {
    size_t line;
    uint32_t width;  /* its fields */
    uint32_t stride; /* its cells in the batch: the fields, and then blanks */
} og_batch_row;

/* Zeroed, it is empty. It lives in the stream's pool. */
typedef struct {
    char *bytes;
    og_batch_row *rows;
    og_digest cells; /* each run of rows with one stride, column after column */
    size_t n_rows, n_cells, n_others;
    size_t bytes_capacity, rows_capacity, initials_capacity, others_capacity;
} og_batch;

/* Set the first three members, and zero the rest. */
typedef struct {
    og_stream *stream;
    const char *encoding; /* for messages */
    og_records records;   /* its delimiter and its line */
    size_t done;          /* bytes */
    bool finished;

    size_t window, marks_capacity;
    og_span *spans; /* the rows not yet digested, `stride` fields each */
    size_t spans_capacity, stride, waiting;
} og_batches;

/* Fills `batch` anew, perhaps with no rows. */
OG_CHECKED og_status og_batches_next(og_batches *batches, og_batch *batch, og_error *error);

#endif
