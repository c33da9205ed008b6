/* Memory that is freed together. A zeroed pool is empty. A failure is remembered, so a run of
 * allocations needs one check. One pool serves one thread at a time. */
#ifndef OG_BASE_POOL_H
#define OG_BASE_POOL_H

#include <stdarg.h>

#include "base/error.h"

typedef struct og_pool {
    struct og_pool_block *blocks;
    char *text;
    size_t text_left;
    bool failed;
} og_pool;

/* Zeroed. NULL only on failure, even when `count` is 0. */
void *og_pool_alloc(og_pool *pool, size_t count, size_t size);
#define OG_NEW(pool, type, count) ((type *)og_pool_alloc((pool), (count), sizeof(type)))
/* og_pool_alloc for memory that is read before it is written, where new pages would fault twice. */
void *og_pool_table(og_pool *pool, size_t count, size_t size);
void *og_pool_copy(og_pool *pool, const void *from, size_t count, size_t size);

/* Like realloc: the new part is not zeroed, and on failure the old block stays in the pool. */
void *og_pool_resize(og_pool *pool, void *block, size_t count, size_t size);
/* Gives `block`, or a larger one, with room for `needed` elements. NULL on failure. */
void *og_pool_reserve(og_pool *pool, void *block, size_t *capacity, size_t needed, size_t size);
/* Frees one array early. Not for text. */
void og_pool_release(og_pool *pool, void *block);

/* These give "" on failure, never NULL. */
const char *og_pool_text(og_pool *pool, const char *text, size_t length);
const char *og_pool_format(og_pool *pool, const char *format, ...) OG_PRINTF(2, 3);
const char *og_pool_vformat(og_pool *pool, const char *format, va_list arguments) OG_PRINTF(2, 0);

static inline OG_CHECKED og_status og_pool_check(const og_pool *pool, og_error *error) {
    return pool->failed ? OG_NO_MEMORY(error) : OG_OK;
}

/* Leaves the pool empty and usable. */
void og_pool_free(og_pool *pool);

#endif
