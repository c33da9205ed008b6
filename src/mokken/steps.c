#include "mokken/steps.h"

#include <math.h>
#include <string.h>

#include "base/kernel.h"

enum {
    SPARSE_GRID = 2048, /* popularity is no better known than this on a sparse design */
    LEAST_PANEL = 4,    /* fewer raters say too little about how raters differ */
    LANES = 16,
    CHUNK = 8
};

/* How the popularity of one step is spread among the raters of a domain. */
typedef struct {
    double mean, variance; /* the variance is infinite when it cannot be estimated */
} panel;

/* The variance of a share of an item's persons about the share that all persons would give. */
static double sampling_variance(const og_mokken_data *data, const og_item_data *item,
                                double share) {
    return share * (1 - share) * (1 / (double)item->persons - 1 / (double)data->n_rows);
}

/* By the method of moments. */
static panel describe_panel(const og_mokken_data *data, size_t first, size_t end, uint32_t score) {
    double raters = 0, persons = 0, squared = 0, passing = 0;
    for (const og_item_data *item = data->items + first; item < data->items + end; item++) {
        raters += item->persons > 0;
        persons += (double)item->persons;
        squared += (double)item->persons * (double)item->persons;
        passing += item->passing[score];
    }
    if (raters < LEAST_PANEL)
        return (panel){0, INFINITY};
    double mean = passing / persons, excess = 0;
    for (const og_item_data *item = data->items + first; item < data->items + end; item++) {
        double n = (double)item->persons;
        if (n == 0)
            continue;
        double gap = item->passing[score] / n - mean;
        excess += n * (gap * gap - sampling_variance(data, item, mean) * (raters - 1) / raters);
    }
    return (panel){mean, fmax(excess / (persons - squared / persons), 0)};
}

/* The empirical Bayes estimate of a step's popularity. It moves at most two standard errors, so
 * that one rater who really differs from the panel stays different. */
static double estimate_popularity(const og_mokken_data *data, const og_item_data *item,
                                  uint32_t score, panel peers, double *spread) {
    double share = item->passing[score] / (double)item->persons;
    bool alone = isinf(peers.variance);
    double noise = sampling_variance(data, item, alone ? share : peers.mean);
    double trust = alone || noise == 0 ? 1 : peers.variance / (peers.variance + noise);
    double reach = 2 * sqrt(noise);
    *spread = sqrt(trust * noise) / 2;
    return share + fmax(-reach, fmin(reach, (1 - trust) * (peers.mean - share)));
}

static void mark_domain(const og_step_order *order, size_t first, size_t end, double grid) {
    const og_mokken_data *data = order->data;
    for (uint32_t step = 0; step < data->steps; step++) {
        panel peers = describe_panel(data, first, end, step + 1);
        for (size_t i = first; i < end; i++) {
            if (!data->items[i].persons)
                continue;
            double spread,
                share = estimate_popularity(data, &data->items[i], step + 1, peers, &spread);
            int32_t *marks = order->ranks + (i * data->steps + step) * order->marks;
            for (uint32_t k = 0; k < order->marks; k++)
                marks[k] = (int32_t)lround(grid * fmax(0, fmin(1, share + (k ? -spread : spread))));
        }
    }
}

/* Counts are kept in half errors. */
OG_INLINE int32_t halves(int32_t passed, int32_t failed) {
    return (passed < failed) + (passed <= failed);
}

OG_KERNEL static void count_own(const int32_t *ranks, uint32_t steps, uint32_t marks,
                                int32_t *own) {
    int32_t sum = 0;
    for (uint32_t k = 0; k < steps * marks; k++) {
        for (uint32_t earlier = 0; earlier < k; earlier++)
            sum -= halves(ranks[earlier], ranks[k]);
        for (uint32_t later = k + 1; later < steps * marks; later++)
            sum += halves(ranks[k], ranks[later]);
        own[k / marks + 1] = 2 * sum; /* once as passed, and once as failed */
    }
}

og_status og_step_order_find(const og_mokken_data *data, og_pool *pool, og_step_order *order,
                             og_error *error) {
    *order = (og_step_order){.data = data, .marks = data->complete ? 1 : 2};
    size_t width = (size_t)data->steps * order->marks, n_marks = data->n_items * width;
    size_t grid = data->dense || data->n_rows < SPARSE_GRID ? data->n_rows : SPARSE_GRID;
    order->ranks = OG_NEW(pool, int32_t, n_marks + width + CHUNK);
    order->own = OG_NEW(pool, int32_t, (size_t)data->n_items * (data->steps + 1));
    int32_t *rank_at = OG_NEW(pool, int32_t, grid + 1);
    OG_TRY(og_pool_check(pool, error));

    for (size_t first = 0, end = 1; end <= data->n_items; end++)
        if (end == data->n_items || data->items[end].domain != data->items[first].domain) {
            mark_domain(order, first, end, (double)grid);
            first = end;
        }
    for (size_t k = 0; k < n_marks; k++)
        rank_at[order->ranks[k]] = 1;
    for (size_t point = 0; point <= grid; point++)
        if (rank_at[point])
            rank_at[point] = (int32_t)++order->n_ranks;
    for (size_t k = 0; k < n_marks; k++)
        order->ranks[k] = rank_at[order->ranks[k]];
    for (size_t i = 0; i < data->n_items; i++)
        count_own(order->ranks + i * width, data->steps, order->marks,
                  order->own + i * (data->steps + 1));
    return OG_OK;
}

og_error_counter og_error_counter_new(const og_step_order *order, og_pool *pool) {
    size_t most = order->data->longest_row * order->data->steps * order->marks + LANES + 1;
    size_t ranks = order->n_ranks + 1;
    return (og_error_counter){OG_NEW(pool, int32_t, most),  OG_NEW(pool, int32_t, most),
                              OG_NEW(pool, int64_t, most),  OG_NEW(pool, int64_t, most),
                              OG_NEW(pool, int32_t, ranks), OG_NEW(pool, int32_t, ranks)};
}

/* Every passed mark against every failed one. Rank 0 pads the latter, and makes no error. */
OG_INLINE void compare_all(const og_error_counter *counter, size_t n_passed, size_t n_failed) {
    int64_t *passed_sums = counter->passed_sums, *failed_sums = counter->failed_sums;
    memset(counter->failed + n_failed, 0, LANES * sizeof(int32_t));
    size_t first = 0;
    do {
        int32_t failed[LANES], failed_errors[LANES] = {0};
        memcpy(failed, counter->failed + first, sizeof failed);
        int64_t running = 0;
        for (size_t p = 0; p < n_passed; p++) {
            int32_t passed = counter->passed[p], sum = 0;
#pragma GCC unroll 1
            for (size_t lane = 0; lane < LANES; lane++) {
                int32_t error = halves(passed, failed[lane]);
                failed_errors[lane] += error;
                sum += error;
            }
            running += sum;
            passed_sums[p + 1] = running + (first ? passed_sums[p + 1] : 0);
        }
        for (size_t lane = 0; lane < LANES; lane++, first++)
            failed_sums[first + 1] = failed_sums[first] + failed_errors[lane];
    } while (first < n_failed);
}

/* The same counts, from running sums over the ranks. */
OG_INLINE void compare_by_rank(const og_error_counter *counter, size_t n_passed, size_t n_failed,
                               size_t n_ranks) {
    int32_t *restrict passed = counter->passed_by_rank, *restrict failed = counter->failed_by_rank;
    memset(passed, 0, (n_ranks + 1) * sizeof *passed);
    memset(failed, 0, (n_ranks + 1) * sizeof *failed);
    for (size_t p = 0; p < n_passed; p++)
        passed[counter->passed[p]]++;
    for (size_t f = 0; f < n_failed; f++)
        failed[counter->failed[f]]++;
    int32_t harder = 0, easier = 2 * (int32_t)n_failed;
    for (size_t rank = 1; rank <= n_ranks; rank++) {
        int32_t passed_here = passed[rank], failed_here = failed[rank];
        passed[rank] = harder + passed_here;
        failed[rank] = easier - failed_here;
        harder += 2 * passed_here;
        easier -= 2 * failed_here;
    }
    for (size_t p = 0; p < n_passed; p++)
        counter->passed_sums[p + 1] = counter->passed_sums[p] + failed[counter->passed[p]];
    for (size_t f = 0; f < n_failed; f++)
        counter->failed_sums[f + 1] = counter->failed_sums[f] + passed[counter->failed[f]];
}

OG_KERNEL void og_count_errors(const og_step_order *order, const og_error_counter *room,
                               const uint32_t *items, const uint8_t *categories, size_t count,
                               double *errors) {
    const og_error_counter counter = *room;
    size_t steps = order->data->steps, lowest = order->data->lowest, marks = order->marks;
    size_t width = steps * marks, n_passed = 0, n_failed = 0;
    for (size_t r = 0; r < count; r++) {
        const int32_t *ranks = order->ranks + items[r] * width;
        size_t cut = (categories[r] - lowest) * marks;
        /* Too much is copied, and then overwritten, so that no loop depends on a score. */
        for (size_t k = 0; k < width; k += CHUNK) {
            memcpy(counter.passed + n_passed + k, ranks + k, CHUNK * sizeof *ranks);
            memcpy(counter.failed + n_failed + k, ranks + cut + k, CHUNK * sizeof *ranks);
        }
        n_passed += cut;
        n_failed += width - cut;
    }
    if (n_passed * (n_failed / LANES + 1) < order->n_ranks / 2)
        compare_all(&counter, n_passed, n_failed);
    else
        compare_by_rank(&counter, n_passed, n_failed, order->n_ranks);

    const int64_t *passed = counter.passed_sums, *failed = counter.failed_sums;
    double weight = 0.5 / (double)(marks * marks);
    for (size_t r = 0; r < count; r++) {
        size_t score = categories[r] - lowest, cut = score * marks;
        int64_t sum = passed[cut] - passed[0] + failed[width - cut] - failed[0];
        errors[r] = weight * (double)(sum - order->own[items[r] * (steps + 1) + score]);
        passed += cut;
        failed += width - cut;
    }
}

void og_sum_easier_steps(const uint32_t *own, const uint32_t *other, uint32_t steps, double *sums) {
    uint32_t easier = 0, not_harder = 0;
    sums[0] = 0;
    for (uint32_t x = 1; x <= steps; x++) {
        while (easier < steps && other[easier + 1] > own[x])
            easier++;
        while (not_harder < steps && other[not_harder + 1] >= own[x])
            not_harder++;
        sums[x] = sums[x - 1] + 0.5 * (easier + not_harder);
    }
}
