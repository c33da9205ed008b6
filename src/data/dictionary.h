/* Numbers distinct texts, or distinct pairs of numbers, in order of appearance. */
#ifndef OG_DATA_DICTIONARY_H
#define OG_DATA_DICTIONARY_H

#include <stdint.h>
#include <string.h>

#include "base/pool.h"

typedef struct {
    uint64_t key;  /* a text of up to eight bytes itself, or the hash of a longer one */
    uint32_t code; /* 0: the slot is free */
    uint32_t length;
} og_slot;

/* Zeroed, it is empty. Codes run from 1 to `count`; 0 stands for a blank, or for no memory. One
 * dictionary holds texts or pairs, not both. */
typedef struct {
    og_slot *slots;
    size_t n_slots;
    unsigned shift;
    uint32_t count;
    const char **texts; /* by code */
    size_t capacity;
} og_dictionary;

uint64_t og_long_text_key(const char *text, size_t length);

static inline uint64_t og_text_key(const char *text, size_t length) {
    if (length > sizeof(uint64_t))
        return og_long_text_key(text, length);
    uint64_t key = 0; /* as memcpy would leave it, whose result the processor reads back slowly */
    for (size_t i = 0; i < length; i++)
        key |= (uint64_t)(unsigned char)text[i]
               << 8 * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof key - 1 - i : i);
    return key;
}

/* The same, but faster, when eight bytes can be read at `text`. */
static inline uint64_t og_padded_text_key(const char *text, size_t length) {
    static const uint8_t masks[16] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t key, mask;
    if (length > sizeof key)
        return og_long_text_key(text, length);
    memcpy(&key, text, sizeof key);
    memcpy(&mask, masks + sizeof key - length, sizeof mask);
    return key & mask;
}

/* Where the search for `key` starts. The dictionary must not be empty. */
static inline const og_slot *og_dictionary_home(const og_dictionary *dictionary, uint64_t key) {
    return &dictionary->slots[((key ^ key >> 29) * 0x9E3779B97F4A7C15U) >> dictionary->shift];
}

/* 0 when the text is not there. A pair has no text and length 0. */
static inline uint32_t og_dictionary_find(const og_dictionary *dictionary, uint64_t key,
                                          const char *text, size_t length) {
    if (!dictionary->slots)
        return 0;
    size_t at = (size_t)(og_dictionary_home(dictionary, key) - dictionary->slots);
    for (;; at = (at + 1) & (dictionary->n_slots - 1)) {
        const og_slot *slot = &dictionary->slots[at];
        if (slot->code == 0 ||
            (slot->key == key && slot->length == length &&
             (length <= sizeof key || memcmp(dictionary->texts[slot->code], text, length) == 0)))
            return slot->code;
    }
}

/* Adds what og_dictionary_find did not find. */
uint32_t og_dictionary_insert(og_dictionary *dictionary, og_pool *pool, uint64_t key,
                              const char *text, size_t length);

static inline uint32_t og_dictionary_text(og_dictionary *dictionary, og_pool *pool,
                                          const char *text, size_t length) {
    uint64_t key = og_text_key(text, length);
    uint32_t code = og_dictionary_find(dictionary, key, text, length);
    return code ? code : og_dictionary_insert(dictionary, pool, key, text, length);
}

static inline uint32_t og_dictionary_pair(og_dictionary *dictionary, og_pool *pool, uint32_t a,
                                          uint32_t b) {
    uint64_t key = (uint64_t)a << 32 | b;
    uint32_t code = og_dictionary_find(dictionary, key, NULL, 0);
    return code ? code : og_dictionary_insert(dictionary, pool, key, NULL, 0);
}

/* Frees the search table, which is most of the memory. The texts stay; nothing more is added. */
void og_dictionary_close(og_dictionary *dictionary, og_pool *pool);

#endif
