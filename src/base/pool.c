#include "base/pool.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_CHUNK = 8192 };

typedef struct og_pool_block {
    _Alignas(max_align_t) struct og_pool_block *previous;
    struct og_pool_block *next;
} header;

static bool fits(size_t count, size_t size) {
    return size == 0 || count <= (PTRDIFF_MAX - sizeof(header)) / size;
}

static void *link_block(og_pool *pool, header *block) {
    if (!block) {
        pool->failed = true;
        return NULL;
    }
    *block = (header){.next = pool->blocks};
    if (block->next)
        block->next->previous = block;
    pool->blocks = block;
    return block + 1;
}

static header *unlink_block(og_pool *pool, void *data) {
    header *block = (header *)data - 1;
    if (block->next)
        block->next->previous = block->previous;
    if (block->previous)
        block->previous->next = block->next;
    else
        pool->blocks = block->next;
    return block;
}

void *og_pool_alloc(og_pool *pool, size_t count, size_t size) {
    return link_block(pool, fits(count, size) ? calloc(1, sizeof(header) + count * size) : NULL);
}

void *og_pool_table(og_pool *pool, size_t count, size_t size) {
    void *table = og_pool_resize(pool, NULL, count, size);
    return table ? memset(table, 0, count * size) : NULL;
}

void *og_pool_copy(og_pool *pool, const void *from, size_t count, size_t size) {
    void *copy = og_pool_resize(pool, NULL, count, size);
    if (copy && count > 0)
        memcpy(copy, from, count * size);
    return copy;
}

void *og_pool_resize(og_pool *pool, void *block, size_t count, size_t size) {
    header *old = block ? unlink_block(pool, block) : NULL;
    header *moved = fits(count, size) ? realloc(old, sizeof(header) + count * size) : NULL;
    if (!moved && old)
        link_block(pool, old);
    return link_block(pool, moved);
}

void *og_pool_reserve(og_pool *pool, void *block, size_t *capacity, size_t needed, size_t size) {
    if (block && needed <= *capacity)
        return block;
    size_t larger = *capacity * 2 > needed ? *capacity * 2 : needed + 7;
    void *moved = og_pool_resize(pool, block, larger, size);
    if (moved)
        *capacity = larger;
    return moved;
}

void og_pool_release(og_pool *pool, void *block) {
    if (block)
        free(unlink_block(pool, block));
}

static char *text_room(og_pool *pool, size_t size) {
    if (size > TEXT_CHUNK / 4)
        return og_pool_resize(pool, NULL, size, 1);
    if (size > pool->text_left) {
        char *chunk = og_pool_resize(pool, NULL, TEXT_CHUNK, 1);
        if (!chunk)
            return NULL;
        pool->text = chunk;
        pool->text_left = TEXT_CHUNK;
    }
    pool->text += size;
    pool->text_left -= size;
    return pool->text - size;
}

const char *og_pool_text(og_pool *pool, const char *text, size_t length) {
    char *copy = length > 0 ? text_room(pool, length + 1) : NULL;
    if (!copy)
        return "";
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

const char *og_pool_vformat(og_pool *pool, const char *format, va_list arguments) {
    char brief[512];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(brief, sizeof brief, format, again);
    va_end(again);
    if (length < (int)sizeof brief)
        return og_pool_text(pool, brief, length > 0 ? (size_t)length : 0);
    char *text = text_room(pool, (size_t)length + 1);
    if (!text)
        return "";
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *og_pool_format(og_pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = og_pool_vformat(pool, format, arguments);
    va_end(arguments);
    return text;
}

void og_pool_free(og_pool *pool) {
    for (header *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *pool = (og_pool){0};
}
