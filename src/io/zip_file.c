#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier): asks for fseeko

#include "io/zip_file.h"

#include <errno.h>

enum { BUFFER = 1 << 18 };

typedef struct {
    const og_staging *staging;
    const char *path;
    og_staged_file staged;
    zip_error_t error;
    char buffer[BUFFER];
} target;

/* Negative when the system refused. */
static zip_int64_t obey(target *to, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    const zip_source_args_seek_t *seek = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&to->error, data, size);
    case ZIP_SOURCE_BEGIN_WRITE:
        if (!og_staged_open(to->staging, to->path, &to->staged))
            return -1;
        return setvbuf(to->staged.file, to->buffer, _IOFBF, BUFFER) == 0 ? 0 : -1;
    case ZIP_SOURCE_WRITE:
        return og_staged_write(&to->staged, data, size) ? (zip_int64_t)size : -1;
    case ZIP_SOURCE_SEEK_WRITE:
        return fseeko(to->staged.file, seek->offset, seek->whence);
    case ZIP_SOURCE_TELL_WRITE:
        return ftello(to->staged.file);
    case ZIP_SOURCE_COMMIT_WRITE:
        return og_staged_close(&to->staged) ? 0 : -1;
    case ZIP_SOURCE_ROLLBACK_WRITE:
    case ZIP_SOURCE_FREE:
        og_staged_close(&to->staged);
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

zip_t *og_zip_create(const og_staging *staging, const char *path) {
    target *to = og_pool_resize(staging->pool, NULL, 1, sizeof *to);
    if (!to)
        return NULL;
    to->path = path;
    to->staging = staging;
    to->staged.file = NULL;
    zip_error_init(&to->error);
    zip_source_t *source = zip_source_function_create(serve, to, NULL);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_TRUNCATE, NULL) : NULL;
    if (!zip)
        zip_source_free(source);
    return zip;
}
