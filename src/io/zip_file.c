#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): asks for fseeko

#include "io/zip_file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

enum { BUFFER = 1 << 18 };

typedef struct {
    const char *path;
    FILE *file;
    zip_error_t error;
    char buffer[BUFFER];
} target;

static bool close_file(target *to) {
    FILE *file = to->file;
    to->file = NULL;
    return !file || fclose(file) == 0;
}

/* Negative when the system refused. */
static zip_int64_t obey(target *to, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    const zip_source_args_seek_t *seek = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&to->error, data, size);
    case ZIP_SOURCE_BEGIN_WRITE:
        to->file = g_fopen(to->path, "wb");
        return to->file && setvbuf(to->file, to->buffer, _IOFBF, BUFFER) == 0 ? 0 : -1;
    case ZIP_SOURCE_WRITE:
        return fwrite(data, 1, size, to->file) == size ? (zip_int64_t)size : -1;
    case ZIP_SOURCE_SEEK_WRITE:
        return fseeko(to->file, seek->offset, seek->whence);
    case ZIP_SOURCE_TELL_WRITE:
        return ftello(to->file);
    case ZIP_SOURCE_COMMIT_WRITE:
        return close_file(to) ? 0 : -1;
    case ZIP_SOURCE_ROLLBACK_WRITE:
    case ZIP_SOURCE_FREE:
        close_file(to);
        return 0;
    default: /* to read, it is empty */
        return 0;
    }
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    target *to = context;
    zip_int64_t result = obey(to, data, size, command);
    if (result < 0)
        zip_error_set(&to->error, ZIP_ER_WRITE, errno);
    return result;
}

zip_t *og_zip_create(const char *path, og_pool *pool) {
    target *to = og_pool_resize(pool, NULL, 1, sizeof *to);
    if (!to)
        return NULL;
    to->path = path;
    to->file = NULL;
    zip_error_init(&to->error);
    zip_source_t *source = zip_source_function_create(serve, to, NULL);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_TRUNCATE, NULL) : NULL;
    if (!zip)
        zip_source_free(source);
    return zip;
}
