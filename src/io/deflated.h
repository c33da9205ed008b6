/* Rows of text as one deflate stream (RFC 1951), ready for libzip. Blocks of rows are formatted and
 * compressed by ISA-L side by side, so the text never exists whole. */
#ifndef OG_IO_DEFLATED_H
#define OG_IO_DEFLATED_H

#include <zip.h>

#include "render/stream.h"

typedef struct og_deflater og_deflater;

/* NULL when memory ran out. `run` must outlive it. */
og_deflater *og_deflater_new(const og_run *run, og_pool *pool);
/* Only after the archive is closed or discarded. Accepts NULL. */
void og_deflater_free(og_deflater *deflater);

/* Compresses rows 0..count-1, which are at least one. `source` is NULL if libzip failed. */
OG_CHECKED og_status og_deflate_rows(og_deflater *deflater, size_t count, og_row_writer *write,
                                     const void *context, zip_t *zip, zip_source_t **source,
                                     og_error *error);

#endif
