/* A window that moves along a file, or along memory. */
#ifndef OG_IO_STREAM_H
#define OG_IO_STREAM_H

#include <stdio.h>

#include "io/input.h"

enum { OG_STREAM_PADDING = 8 }; /* zeros after the window, so that scans may overshoot */

typedef struct {
    og_pool *pool;
    const char *name;
    FILE *file;
    const char *memory; /* what is `left` to read, when there is no file */
    size_t left;
    size_t total; /* 0 when unknown */
    char *bytes;  /* the window */
    size_t size, capacity;
    bool ended; /* nothing follows the window */
} og_stream;

/* "-" is standard input. */
OG_CHECKED og_status og_stream_open(const char *path, og_pool *pool, og_stream *stream,
                                    og_error *error);
/* Widens the window to `size` bytes, or to the end. */
OG_CHECKED og_status og_stream_fill(og_stream *stream, size_t size, og_error *error);
OG_CHECKED og_status og_stream_fill_all(og_stream *stream, og_error *error);
void og_stream_skip(og_stream *stream, size_t count);
/* Like og_stream_skip, but swaps the window for `*bytes`, so that the caller keeps what it held. */
OG_CHECKED og_status og_stream_hand_over(og_stream *stream, size_t count, char **bytes,
                                         size_t *capacity, og_error *error);
void og_stream_close(og_stream *stream);

/* The length of the UTF-8 mark that starts `bytes`, or 0. */
static inline size_t og_byte_order_mark(const char *bytes, size_t size) {
    return size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

OG_CHECKED og_status og_stream_read_delimited(og_stream *stream, const og_spec *spec, og_data *data,
                                              og_error *error);

/* The line of `text` on which `place` stands, from 1. */
size_t og_line_at(const char *text, const char *place);
OG_CHECKED og_status og_refuse_bytes(const char *name, size_t line, const char *encoding,
                                     og_error *error);

#endif
