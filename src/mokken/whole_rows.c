#include "mokken/whole_rows.h"

#include <math.h>
#include <string.h>

#include "base/kernel.h"

enum { LEAST_ROWS = 50 }; /* complete ones, to speak for incomplete data */

/* Sums over the whole rows and some of the items. */
typedef struct {
    double items;
    double item_totals, sorted_totals; /* sums of squares: by item, and by rank within a row */
    double squares, row_totals;        /* sums of squares: of the scores, and by row */
    double total;
} square_sums;

static og_status sum_squares(const og_whole_rows *whole, const uint32_t *columns, size_t count,
                             og_pool *pool, square_sums *sums, og_error *error) {
    uint64_t *item_totals = OG_NEW(pool, uint64_t, count);
    uint64_t *reaching = OG_NEW(pool, uint64_t, count + 1); /* steps of a row passed on so many */
    OG_TRY(og_pool_check(pool, error));
    *sums = (square_sums){.items = (double)count};
    uint32_t with_score[OG_MAX_CATEGORIES] = {0};
    for (size_t v = 0; v < whole->n_rows; v++) {
        for (size_t k = 0; k < count; k++) {
            uint32_t score = whole->rows[v][columns[k]] - whole->lowest;
            item_totals[k] += score;
            with_score[score]++;
        }
        uint64_t passing = 0, total = 0, squares = 0;
        for (size_t x = whole->steps; x > 0; x--) {
            passing += with_score[x];
            squares += with_score[x] * x * x;
            total += passing;
            reaching[passing]++;
            with_score[x] = 0;
        }
        sums->squares += (double)squares;
        sums->row_totals += (double)total * (double)total;
        sums->total += (double)total;
    }
    double sorted_total = 0;
    for (size_t k = count; k > 0; k--) {
        sorted_total += (double)reaching[k];
        sums->sorted_totals += sorted_total * sorted_total;
        sums->item_totals += (double)item_totals[k - 1] * (double)item_totals[k - 1];
    }
    return OG_OK;
}

/* H of the transposed table (Ligtvoet et al. 2010). The covariances between all rows are greatest
 * when every row is sorted, and both sums expand into squares. */
static double transposed_h(square_sums sums) {
    double common = sums.total * sums.total + sums.items * sums.squares - sums.row_totals;
    double most = sums.items * sums.sorted_totals - common;
    return most > 0 ? (sums.items * sums.item_totals - common) / most : NAN;
}

static double cronbach_alpha(square_sums sums, double rows) {
    double all = rows * sums.row_totals - sums.total * sums.total;
    double diagonal = rows * sums.squares - sums.item_totals;
    return all > 0 ? sums.items / (sums.items - 1) * (all - diagonal) / all : NAN;
}

static og_status find_ht_and_alpha(og_mokken_job *job, const og_whole_rows *whole,
                                   og_error *error) {
    og_mokken *mokken = job->mokken;
    uint32_t *columns = OG_NEW(&job->scratch, uint32_t, whole->n_items);
    bool *removed = OG_NEW(&job->scratch, bool, mokken->n_items), tested = false;
    OG_TRY(og_pool_check(&job->scratch, error));
    for (uint32_t k = 0; k < whole->n_items; k++)
        columns[k] = k;
    square_sums sums;
    OG_TRY(sum_squares(whole, columns, whole->n_items, &job->scratch, &sums, error));
    mokken->ht = transposed_h(sums);
    mokken->alpha = cronbach_alpha(sums, (double)whole->n_rows);

    for (size_t k = 0; k < mokken->n_removals; k++)
        removed[mokken->removals[k].item] = true;
    size_t kept = 0;
    for (uint32_t k = 0; k < whole->n_items; k++) {
        tested |= og_mokken_tested(&mokken->items[whole->items[k]].ordering);
        if (!removed[whole->items[k]])
            columns[kept++] = k;
    }
    if (mokken->n_removals)
        OG_TRY(sum_squares(whole, columns, kept, &job->scratch, &sums, error));
    mokken->ht_retained = tested ? transposed_h(sums) : NAN;
    return OG_OK;
}

/* Compilers turn this into the processor's own instruction where there is one. */
OG_INLINE uint32_t count_bits(uint64_t bits) {
    bits -= (bits >> 1) & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + ((bits >> 2) & 0x3333333333333333U);
    return (uint32_t)((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >> 56);
}

OG_KERNEL static void count_with_earlier(void *context, size_t step, size_t thread) {
    (void)thread;
    const og_step_table *table = context;
    const uint64_t *own = table->bits + step * table->words;
    for (size_t other = 0; other <= step; other++) {
        const uint64_t *bits = table->bits + other * table->words;
        uint32_t count = 0;
        for (size_t w = 0; w < table->words; w++)
            count += count_bits(own[w] & bits[w]);
        table->both[step * table->count + other] = count;
    }
}

OG_KERNEL uint32_t og_step_table_triple(const og_step_table *table, size_t a, size_t b, size_t c) {
    const uint64_t *bits = table->bits;
    size_t words = table->words;
    uint32_t count = 0;
    for (size_t w = 0; w < words; w++)
        count += count_bits(bits[a * words + w] & bits[b * words + w] & bits[c * words + w]);
    return count;
}

double og_step_table_work(const og_whole_rows *whole) {
    double steps = (double)(whole->n_items * whole->steps);
    return steps * steps * (40 + (double)whole->n_rows / 256);
}

/* One word of every step's bits. */
static void mark_passes(const og_whole_rows *whole, const og_step_table *table, size_t word) {
    const uint8_t **rows = whole->rows + 64 * word;
    size_t count = whole->n_rows - 64 * word < 64 ? whole->n_rows - 64 * word : 64;
    uint64_t with_score[OG_MAX_CATEGORIES] = {0};
    for (size_t i = 0; i < whole->n_items; i++) {
        for (size_t v = 0; v < count; v++)
            with_score[rows[v][i] - whole->lowest] |= (uint64_t)1 << v;
        uint64_t passing = 0;
        for (size_t x = whole->steps; x > 0; x--) {
            passing |= with_score[x];
            with_score[x] = 0;
            table->bits[(i * whole->steps + x - 1) * table->words + word] = passing;
        }
    }
}

og_status og_step_table_count(og_mokken_job *job, const og_whole_rows *whole, og_step_table *table,
                              og_error *error) {
    size_t count = whole->n_items * whole->steps, words = (whole->n_rows + 63) / 64;
    *table = (og_step_table){count, words, OG_NEW(&job->scratch, uint64_t, count * words),
                             OG_NEW(&job->scratch, uint32_t, count * count + OG_STEP_STRETCH)};
    OG_TRY(og_pool_check(&job->scratch, error));
    for (size_t word = 0; word < words; word++)
        mark_passes(whole, table, word);
    OG_TRY(og_run_waves(job->run, "Comparing steps", (double)(count * count * words) / 4, count,
                        count_with_earlier, table, error));
    for (size_t s = 0; s < count; s++)
        for (size_t r = s + 1; r < count; r++)
            table->both[s * count + r] = table->both[r * count + s];
    return OG_OK;
}

static og_status gather_whole_rows(og_mokken_job *job, og_whole_rows *whole, og_error *error) {
    const og_mokken_data *data = job->data;
    uint32_t *items = OG_NEW(&job->scratch, uint32_t, data->n_varying);
    *whole =
        (og_whole_rows){.steps = data->steps,
                        .lowest = data->lowest,
                        .rows = OG_NEW(&job->scratch, const uint8_t *, job->mokken->complete_rows),
                        .items = items};
    OG_TRY(og_pool_check(&job->scratch, error));
    for (uint32_t i = 0; i < data->n_items; i++)
        if (data->items[i].persons)
            items[whole->n_items++] = i;
    for (size_t v = 0; v < data->n_rows; v++)
        if (og_row_length(data, v) == data->n_varying)
            whole->rows[whole->n_rows++] = data->category + data->start[v];
    return OG_OK;
}

og_status og_analyse_whole_rows(og_mokken_job *job, og_error *error) {
    if (!job->data->complete && job->mokken->complete_rows < LEAST_ROWS)
        return OG_OK;
    og_whole_rows whole;
    OG_TRY(gather_whole_rows(job, &whole, error));
    OG_TRY(find_ht_and_alpha(job, &whole, error));
    bool everything = job->depth == OG_MOKKEN_FULL || job->options->all_checks;
    if (og_affordable(job, OG_MOKKEN_RELIABILITY, og_step_table_work(&whole))) {
        og_step_table table;
        OG_TRY(og_step_table_count(job, &whole, &table, error));
        OG_TRY(og_find_reliability(job, &whole, &table, error));
        if (everything)
            OG_TRY(og_check_pmatrix(job, &whole, &table, error));
    } else if (everything) {
        job->mokken->too_costly |= OG_MOKKEN_PMATRIX;
    }
    return everything ? og_check_association(job, &whole, error) : OG_OK;
}
