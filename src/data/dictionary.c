#include "data/dictionary.h"

#include "base/random.h"

uint64_t og_long_text_key(const char *text, size_t length) {
    uint64_t key = length, word;
    for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        key = (key ^ word) * 0xBF58476D1CE4E5B9U;
        key ^= key >> 32;
    }
    memcpy(&word, text + length - sizeof word, sizeof word);
    return og_mix_bits(key ^ word);
}

static void place(og_dictionary *dictionary, og_slot slot) {
    size_t at = (size_t)(og_dictionary_home(dictionary, slot.key) - dictionary->slots);
    while (dictionary->slots[at].code)
        at = (at + 1) & (dictionary->n_slots - 1);
    dictionary->slots[at] = slot;
}

static bool grow(og_dictionary *dictionary, og_pool *pool) {
    og_dictionary old = *dictionary;
    /* A small table grows faster: it costs little, and collisions cost mispredicted branches. */
    unsigned bits = !old.slots ? 5 : 64 - old.shift + (old.n_slots < 32768 ? 2 : 1);
    og_slot *slots = og_pool_table(pool, (size_t)1 << bits, sizeof *slots);
    if (!slots)
        return false;
    dictionary->slots = slots;
    dictionary->n_slots = (size_t)1 << bits;
    dictionary->shift = 64 - bits;
    for (size_t at = 0; old.slots && at < old.n_slots; at++)
        if (old.slots[at].code)
            place(dictionary, old.slots[at]);
    og_pool_release(pool, old.slots);
    return true;
}

uint32_t og_dictionary_insert(og_dictionary *dictionary, og_pool *pool, uint64_t key,
                              const char *text, size_t length) {
    if (dictionary->count >= dictionary->n_slots / 8 * 5 && !grow(dictionary, pool))
        return 0;
    uint32_t code = dictionary->count + 1;
    if (text) {
        const char **texts = og_pool_reserve(pool, dictionary->texts, &dictionary->capacity,
                                             (size_t)code + 1, sizeof *texts);
        if (!texts)
            return 0;
        dictionary->texts = texts;
        texts[0] = "";
        texts[code] = og_pool_text(pool, text, length);
        if (pool->failed)
            return 0;
    }
    place(dictionary, (og_slot){key, code, (uint32_t)length});
    return dictionary->count = code;
}

void og_dictionary_close(og_dictionary *dictionary, og_pool *pool) {
    og_pool_release(pool, dictionary->slots);
    dictionary->slots = NULL;
    dictionary->n_slots = 0;
}
