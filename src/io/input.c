/* Files into bytes, and bytes into text. */
#include "io/input.h"

#include <errno.h>
#include <glib.h>
#include <glib/gstdio.h>

#include "io/stream.h"

og_status og_stream_open(const char *path, og_pool *pool, og_stream *stream, og_error *error) {
    bool standard = strcmp(path, "-") == 0;
    *stream = (og_stream){.pool = pool,
                          .name = standard ? "standard input" : path,
                          .file = standard ? stdin : g_fopen(path, "rb")};
    if (!stream->file && errno == ENOMEM)
        return OG_NO_MEMORY(error);
    if (!stream->file)
        return OG_REFUSE(error, "Cannot open %s: %s. Check the name and the folder.", path,
                         g_strerror(errno));
    GStatBuf status;
    if (!standard && g_stat(path, &status) == 0)
        stream->total = (size_t)status.st_size;
    return OG_OK;
}

og_status og_stream_fill(og_stream *stream, size_t size, og_error *error) {
    if (stream->ended || size <= stream->size)
        return OG_OK;
    char *bytes = og_pool_reserve(stream->pool, stream->bytes, &stream->capacity,
                                  size + OG_STREAM_PADDING, 1);
    if (!bytes)
        return OG_NO_MEMORY(error);
    stream->bytes = bytes;
    size_t wanted = size - stream->size, got;
    if (stream->file) {
        got = fread(bytes + stream->size, 1, wanted, stream->file);
        if (ferror(stream->file))
            return OG_REFUSE(error, "Cannot read %s: %s.", stream->name, g_strerror(errno));
    } else {
        got = wanted < stream->left ? wanted : stream->left;
        if (got > 0) {
            memcpy(bytes + stream->size, stream->memory, got);
            stream->memory += got;
            stream->left -= got;
        }
    }
    stream->size += got;
    stream->ended = got < wanted;
    memset(bytes + stream->size, 0, OG_STREAM_PADDING);
    return OG_OK;
}

og_status og_stream_fill_all(og_stream *stream, og_error *error) {
    while (!stream->ended)
        OG_TRY(og_stream_fill(stream, 2 * stream->size + OG_INPUT_START, error));
    return OG_OK;
}

void og_stream_skip(og_stream *stream, size_t count) {
    stream->size -= count;
    memmove(stream->bytes, stream->bytes + count, stream->size + OG_STREAM_PADDING);
}

og_status og_stream_hand_over(og_stream *stream, size_t count, char **bytes, size_t *capacity,
                              og_error *error) {
    size_t room = *capacity, rest = stream->size - count;
    char *window = og_pool_reserve(stream->pool, *bytes, &room, rest + OG_STREAM_PADDING, 1);
    if (!window)
        return OG_NO_MEMORY(error);
    *bytes = stream->bytes;
    *capacity = stream->capacity;
    stream->bytes = memcpy(window, stream->bytes + count, rest + OG_STREAM_PADDING);
    stream->capacity = room;
    stream->size = rest;
    return OG_OK;
}

void og_stream_close(og_stream *stream) {
    if (stream->file && stream->file != stdin)
        fclose(stream->file);
    stream->file = NULL;
}

og_status og_input_load(const char *path, og_pool *pool, og_input *input, og_error *error) {
    og_stream stream;
    OG_TRY(og_stream_open(path, pool, &stream, error));
    og_status status = og_stream_fill_all(&stream, error);
    og_stream_close(&stream);
    *input = (og_input){stream.name, path, stream.bytes, stream.size};
    return status;
}

og_status og_refuse_bytes(const char *name, size_t line, const char *encoding, og_error *error) {
    return OG_REFUSE(error,
                     "%s, line %zu, is not %s text. Save the file as UTF-8, or name its encoding: "
                     "--encoding windows-1252 for Western European Windows, or --encoding utf-16 "
                     "for 'Unicode text'.",
                     name, line, encoding ? encoding : "UTF-8");
}

size_t og_line_at(const char *text, const char *place) {
    size_t line = 1;
    for (const char *at = text; at < place; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == place || at[1] != '\n'));
    return line;
}

/* Not g_convert, which ends the program when memory runs out. Stops at the first bad byte. */
static bool convert(GIConv converter, const og_input *input, og_pool *pool, og_input *text) {
    gsize room = 4 * input->size + 1, left = input->size;
    char *bytes = og_pool_resize(pool, NULL, room + 1, 1), *to = bytes;
    char *from = (char *)input->bytes;
    if (!bytes)
        return false;
    g_iconv(converter, &from, &left, &to, &room);
    *to = '\0';
    text->bytes = bytes;
    text->size = (size_t)(to - bytes);
    return left == 0;
}

og_status og_input_decode(const og_input *input, const char *encoding, og_pool *pool,
                          og_input *text, og_error *error) {
    og_input result = *input;
    bool whole = true;
    if (encoding) {
        GIConv converter = g_iconv_open("UTF-8", encoding);
        if ((intptr_t)converter == -1)
            return OG_REFUSE(error,
                             "--encoding cannot be '%s'. Give a name such as utf-8, utf-16, "
                             "windows-1252, macintosh or shift_jis.",
                             encoding);
        whole = convert(converter, input, pool, &result);
        g_iconv_close(converter);
        OG_TRY(og_pool_check(pool, error));
    }
    const char *end = NULL;
    if (!g_utf8_validate_len(result.bytes, result.size, &end) || !whole)
        return og_refuse_bytes(input->name, og_line_at(result.bytes, end), encoding, error);
    size_t mark = og_byte_order_mark(result.bytes, result.size);
    result.bytes += mark;
    result.size -= mark;
    *text = result;
    return OG_OK;
}
