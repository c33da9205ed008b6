#include "render/stream.h"

enum { BLOCK_ROWS = 256, BLOCKS_A_THREAD = 3, MOST_BLOCKS = 48 };

og_status og_flush(og_text *text, const og_sink *sink, og_error *error) {
    OG_TRY(og_pool_check(text->pool, error));
    size_t length = text->length;
    text->length = 0;
    if (length > 0 && !sink->write(sink->context, text->bytes, length))
        return OG_FAIL(error, "The results could not be written.");
    return OG_OK;
}

typedef struct {
    og_row_writer *write;
    const void *context;
    size_t first, count, blocks, block_rows;
    og_pool pools[MOST_BLOCKS];
    og_text texts[MOST_BLOCKS];
} row_batch;

static void write_block(void *context, size_t index, size_t thread) {
    (void)thread;
    row_batch *batch = context;
    og_text text = batch->texts[index]; /* a copy, so that threads share no cache line */
    text.pool = &batch->pools[index];
    size_t first = batch->first + index * batch->block_rows;
    for (size_t row = first; row < first + batch->block_rows && row < batch->count; row++)
        batch->write(&text, batch->context, row);
    batch->texts[index] = text;
}

static og_status send_batch(row_batch *batch, const og_run *run, const og_sink *sink,
                            og_error *error) {
    for (size_t b = 0; b < batch->blocks; b++)
        OG_TRY(og_flush(&batch->texts[b], sink, error));
    return og_run_tick(run, "Writing", batch->first, batch->count, error);
}

static og_status write_batches(row_batch *batches, const og_run *run, const og_sink *sink,
                               og_error *error) {
    size_t most = BLOCKS_A_THREAD * og_run_threads(run), first = 0, turn = 0;
    size_t rows = batches->block_rows;
    most = most < MOST_BLOCKS ? most : MOST_BLOCKS;
    for (; first < batches->count; first += most * rows, turn = !turn) {
        row_batch *batch = &batches[turn];
        size_t left = (batch->count - first + rows - 1) / rows;
        batch->first = first;
        batch->blocks = left < most ? left : most;
        og_run_start(run, batch->blocks, write_block, batch);
        og_status status = send_batch(&batches[!turn], run, sink, error);
        og_run_finish(run);
        OG_TRY(status);
    }
    return send_batch(&batches[!turn], run, sink, error);
}

static og_status stream(size_t count, size_t block_rows, og_row_writer *write, const void *context,
                        const og_run *run, const og_sink *sink, og_error *error) {
    row_batch batches[2] = {
        {.write = write, .context = context, .count = count, .block_rows = block_rows}};
    batches[1] = batches[0];
    og_team team;
    og_run shared = og_run_with_team(run, &team);
    og_status status = write_batches(batches, &shared, sink, error);
    og_team_end(&team);
    for (size_t b = 0; b < MOST_BLOCKS; b++) {
        og_pool_free(&batches[0].pools[b]);
        og_pool_free(&batches[1].pools[b]);
    }
    return status;
}

og_status og_stream_rows(size_t count, og_row_writer *write, const void *context, const og_run *run,
                         const og_sink *sink, og_error *error) {
    return stream(count, BLOCK_ROWS, write, context, run, sink, error);
}

og_status og_stream_pieces(size_t count, og_row_writer *write, const void *context,
                           const og_run *run, const og_sink *sink, og_error *error) {
    return stream(count, 1, write, context, run, sink, error);
}
