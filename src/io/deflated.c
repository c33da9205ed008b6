#include "io/deflated.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

enum { BLOCK_ROWS = 256, BLOCKS_A_TICK = 512, SAMPLED_ROWS = 64, SAMPLED_BYTES = 1 << 16 };

/* One for each thread. */
typedef struct {
    og_pool pool;
    og_text text, packed;
    struct isal_zstream stream;
} bench;

struct og_deflater {
    const og_run *run;
    og_pool *pool;
    bench *benches;
    struct isal_hufftables code; /* for the member in hand, if it is long */
};

typedef struct {
    const char *bytes; /* NULL if it failed */
    size_t size, text_size;
    uint32_t crc;
} block;

typedef struct {
    og_deflater *deflater;
    og_row_writer *write;
    const void *context;
    size_t rows, n_blocks, first_block;
    bool has_code;
    block *blocks;
    zip_stat_t about;
    size_t read_blocks, read_bytes;
} member;

og_deflater *og_deflater_new(const og_run *run, og_pool *pool) {
    og_deflater *deflater = OG_NEW(pool, og_deflater, 1);
    bench *benches = og_pool_resize(pool, NULL, og_run_threads(run), sizeof *benches);
    if (!deflater || !benches)
        return NULL;
    for (bench *own = benches; own < benches + og_run_threads(run); own++) {
        own->pool = (og_pool){0};
        own->text = own->packed = (og_text){.pool = &own->pool};
    }
    *deflater = (og_deflater){.run = run, .pool = pool, .benches = benches};
    return deflater;
}

void og_deflater_free(og_deflater *deflater) {
    for (size_t thread = 0; deflater && thread < og_run_threads(deflater->run); thread++)
        og_pool_free(&deflater->benches[thread].pool);
}

/* Rows are so alike that one code suits them all, and each block then needs only one pass. */
static bool choose_code(const member *part) {
    og_deflater *deflater = part->deflater;
    og_text *sample = &deflater->benches->text;
    sample->length = 0;
    for (size_t k = 0; k < SAMPLED_ROWS && sample->length < SAMPLED_BYTES; k++)
        part->write(sample, part->context, og_block_start(part->rows - 1, SAMPLED_ROWS, k) + 1);
    if (sample->pool->failed)
        return false;
    struct isal_huff_histogram counts = {0};
    isal_update_histogram((uint8_t *)sample->bytes,
                          sample->length < SAMPLED_BYTES ? (int)sample->length : SAMPLED_BYTES,
                          &counts);
    return isal_create_hufftables(&deflater->code, &counts) == 0;
}

/* A full flush ends on a byte and refers to nothing before the block, so blocks can be joined. */
static void deflate_block(void *context, size_t index, size_t thread) {
    const member *part = context;
    bench *own = &part->deflater->benches[thread];
    size_t number = part->first_block + index, end = (number + 1) * BLOCK_ROWS;
    own->text.length = 0;
    for (size_t row = number * BLOCK_ROWS; row < end && row < part->rows; row++)
        part->write(&own->text, part->context, row);
    size_t size = own->text.length, room = size + size / 8 + 1024;
    if (room > UINT32_MAX || !og_put_room(&own->packed, room) || own->pool.failed)
        return;
    struct isal_zstream *stream = &own->stream;
    isal_deflate_stateless_init(stream);
    if (part->has_code)
        isal_deflate_set_hufftables(stream, &part->deflater->code, IGZIP_HUFFTABLE_CUSTOM);
    stream->end_of_stream = number + 1 == part->n_blocks;
    stream->flush = stream->end_of_stream ? NO_FLUSH : FULL_FLUSH;
    stream->next_in = (uint8_t *)own->text.bytes;
    stream->avail_in = (uint32_t)size;
    stream->next_out = (uint8_t *)own->packed.bytes;
    stream->avail_out = (uint32_t)room;
    if (isal_deflate_stateless(stream) == COMP_OK)
        part->blocks[number] = (block){
            og_pool_copy(&own->pool, own->packed.bytes, stream->total_out, 1), stream->total_out,
            size, crc32_gzip_refl(0, (const uint8_t *)own->text.bytes, size)};
}

static size_t read_some(member *part, char *to, size_t wanted) {
    if (part->read_blocks == part->n_blocks)
        return 0;
    const block *from = &part->blocks[part->read_blocks];
    size_t size = from->size - part->read_bytes < wanted ? from->size - part->read_bytes : wanted;
    memcpy(to, from->bytes + part->read_bytes, size);
    part->read_bytes = (part->read_bytes + size) % from->size;
    part->read_blocks += part->read_bytes == 0;
    return size;
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t size, zip_source_cmd_t command) {
    member *part = context;
    switch (command) {
    case ZIP_SOURCE_OPEN:
        part->read_blocks = part->read_bytes = 0;
        return 0;
    case ZIP_SOURCE_READ:
        return (zip_int64_t)read_some(part, data, size);
    case ZIP_SOURCE_STAT:
        *(zip_stat_t *)data = part->about;
        return sizeof part->about;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&(zip_error_t){.zip_err = ZIP_ER_OPNOTSUPP}, data, size);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
    default:
        return command == ZIP_SOURCE_CLOSE || command == ZIP_SOURCE_FREE ? 0 : -1;
    }
}

og_status og_deflate_rows(og_deflater *deflater, size_t count, og_row_writer *write,
                          const void *context, zip_t *zip, zip_source_t **source, og_error *error) {
    size_t n_blocks = (count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    member *part = OG_NEW(deflater->pool, member, 1);
    block *blocks = OG_NEW(deflater->pool, block, n_blocks);
    if (!part || !blocks)
        return OG_NO_MEMORY(error);
    *part = (member){.deflater = deflater,
                     .write = write,
                     .context = context,
                     .rows = count,
                     .n_blocks = n_blocks,
                     .blocks = blocks};
    part->has_code = n_blocks > 1 && choose_code(part);
    for (; part->first_block < n_blocks; part->first_block += BLOCKS_A_TICK) {
        OG_TRY(og_run_tick(deflater->run, "Writing", part->first_block, n_blocks, error));
        size_t left = n_blocks - part->first_block;
        og_run_tasks(deflater->run, left < BLOCKS_A_TICK ? left : BLOCKS_A_TICK, deflate_block,
                     part);
    }
    zip_stat_t *about = &part->about;
    zip_stat_init(about);
    about->valid = ZIP_STAT_SIZE | ZIP_STAT_COMP_SIZE | ZIP_STAT_CRC | ZIP_STAT_COMP_METHOD;
    about->comp_method = ZIP_CM_DEFLATE;
    for (const block *each = blocks; each < blocks + n_blocks; each++) {
        if (!each->bytes)
            return OG_NO_MEMORY(error);
        about->size += each->text_size;
        about->comp_size += each->size;
        about->crc = (uint32_t)crc32_combine(about->crc, each->crc, (z_off_t)each->text_size);
    }
    *source = zip_source_function(zip, serve, part);
    return OG_OK;
}
