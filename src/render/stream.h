/* Text on its way to a sink. Writers add to an og_text and never check: a failure of memory or of
 * the sink is remembered until the next flush. */
#ifndef OG_RENDER_STREAM_H
#define OG_RENDER_STREAM_H

#include <string.h>

#include "base/run.h"
#include "render/number.h"

/* Room for `size` more bytes at the end of `text`, or NULL. Unlike og_text_append, these leave
 * the text without a terminator. */
static inline char *og_put_room(og_text *text, size_t size) {
    if (text->length + size >= text->capacity) {
        char *bytes =
            og_pool_reserve(text->pool, text->bytes, &text->capacity, text->length + size + 1, 1);
        if (!bytes)
            return NULL;
        text->bytes = bytes;
    }
    return text->bytes + text->length;
}

static inline void og_put_bytes(og_text *text, const char *bytes, size_t size) {
    char *end = og_put_room(text, size);
    if (!end)
        return;
    memcpy(end, bytes, size);
    text->length += size;
}

static inline void og_put(og_text *text, const char *string) {
    og_put_bytes(text, string, strlen(string));
}

/* Ends the text at `end`, after writing into its room. */
static inline void og_put_until(og_text *text, const char *end) {
    text->length = (size_t)(end - text->bytes);
}

/* For room that is already there. Gives the end. */
static inline char *og_copy(char *to, const char *string) {
    size_t length = strlen(string);
    memcpy(to, string, length); // NOLINT(bugprone-not-null-terminated-result)
    return to + length;
}

/* Terminates the text and gives it. Never NULL. */
static inline const char *og_put_end(og_text *text) {
    char *end = og_put_room(text, 0);
    if (!end)
        return "";
    *end = '\0';
    return text->bytes;
}

/* Sends `text` to the sink and empties it. */
OG_CHECKED og_status og_flush(og_text *text, const og_sink *sink, og_error *error);

/* Formats rows 0..count-1, in blocks that run in parallel while the calling thread sends
 * earlier ones to the sink. */
typedef void og_row_writer(og_text *out, const void *context, size_t row);
OG_CHECKED og_status og_stream_rows(size_t count, og_row_writer *write, const void *context,
                                    const og_run *run, const og_sink *sink, og_error *error);
/* The same for pieces that are each worth a thread, such as figures. */
OG_CHECKED og_status og_stream_pieces(size_t count, og_row_writer *write, const void *context,
                                      const og_run *run, const og_sink *sink, og_error *error);

#endif
