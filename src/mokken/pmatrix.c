/* Non-intersection by the P-matrix method (Mokken 1971): two steps must keep their order among the
 * persons who pass a step of any third item, and among those who fail it. Costs the cube of the
 * number of steps. */
#include "base/kernel.h"
#include "mokken/checks.h"
#include "mokken/whole_rows.h"

typedef struct {
    const og_whole_rows *whole;
    const og_step_table *table;
    og_judge judge;
    int64_t least;           /* the smallest excess of persons that is a violation */
    og_mokken_check *checks; /* by item and earlier item */
} search;

/* A bit for each place in a stretch where a - b is not strictly between the bounds. */
OG_INLINE uint32_t outside(const uint32_t *a, const uint32_t *b, int32_t low, int32_t high) {
    uint32_t places = 0;
    for (uint32_t i = 0; i < OG_STEP_STRETCH; i++) {
        int32_t difference = (int32_t)a[i] - (int32_t)b[i];
        places |= (uint32_t)((difference <= low) | (difference >= high)) << i;
    }
    return places;
}

OG_KERNEL static void tally_steps(const search *self, size_t hard, size_t easy,
                                  og_mokken_check *check) {
    const og_step_table *table = self->table;
    const uint32_t *with_hard = table->both + hard * table->count;
    const uint32_t *with_easy = table->both + easy * table->count;
    int64_t hard_only = (int64_t)with_hard[hard] - with_hard[easy];
    int64_t easy_only = (int64_t)with_easy[easy] - with_hard[easy];
    if (hard_only < self->least)
        return;
    size_t steps = self->whole->steps;
    size_t hard_item = hard - hard % steps, easy_item = easy - easy % steps; /* first steps */
    int32_t low = (int32_t)(hard_only - easy_only - self->least), high = (int32_t)self->least;
    for (size_t first = 0; first < table->count; first += OG_STEP_STRETCH)
        for (uint32_t places = outside(with_hard + first, with_easy + first, low, high); places;
             places &= places - 1) {
            size_t third = first + (size_t)__builtin_ctz(places);
            if (third >= table->count || third - hard_item < steps || third - easy_item < steps)
                continue;
            int64_t passing = (int64_t)with_hard[third] - with_easy[third];
            int64_t failing = hard_only - easy_only - passing;
            /* The two add up to nothing or less, so only one can be a violation. */
            int64_t excess = passing > failing ? passing : failing;
            int64_t against =
                (int64_t)with_hard[third] - og_step_table_triple(table, hard, easy, third);
            against = passing > failing ? against : hard_only - against;
            og_tally_z(check, &self->judge, (double)excess / (double)self->whole->n_rows,
                       og_discordance_z((double)against, (double)(against - excess)));
        }
}

static void check_item(void *context, size_t a, size_t thread) {
    (void)thread;
    const search *self = context;
    const og_step_table *table = self->table;
    size_t steps = self->whole->steps;
    for (size_t s = a * steps; s < (a + 1) * steps; s++)
        for (size_t r = 0; r < a * steps; r++) {
            og_mokken_check *check = &self->checks[a * (a - 1) / 2 + r / steps];
            uint32_t count_s = table->both[s * table->count + s];
            uint32_t count_r = table->both[r * table->count + r];
            if (count_s != count_r) {
                tally_steps(self, count_s < count_r ? s : r, count_s < count_r ? r : s, check);
                continue;
            }
            og_mokken_check one_way = {0}, other_way = {0};
            tally_steps(self, s, r, &one_way);
            tally_steps(self, r, s, &other_way);
            og_tally_merge(check, og_tally_milder(&one_way, &other_way));
        }
}

og_status og_check_pmatrix(og_mokken_job *job, const og_whole_rows *whole,
                           const og_step_table *table, og_error *error) {
    size_t items = whole->n_items;
    double work = (double)table->count * (double)table->count * (double)table->count / 2;
    if (items < 3 || !og_affordable(job, OG_MOKKEN_PMATRIX, work))
        return OG_OK;
    search self = {.whole = whole,
                   .table = table,
                   .judge = og_judge_new(job, whole->n_rows),
                   .checks = OG_NEW(&job->scratch, og_mokken_check, items * (items - 1) / 2)};
    OG_TRY(og_pool_check(&job->scratch, error));
    while ((double)self.least / (double)whole->n_rows <= self.judge.threshold)
        self.least++;
    OG_TRY(og_run_waves(job->run, "Checking the P matrix", work, items, check_item, &self, error));
    og_mokken_check *check = self.checks;
    for (size_t a = 0; a < items; a++)
        for (size_t b = 0; b < a; b++, check++) {
            check->active = (int64_t)((items - 2) * whole->steps * whole->steps * whole->steps);
            check->persons = whole->n_rows;
            og_tally_merge(&job->mokken->items[whole->items[a]].pmatrix, check);
            og_tally_merge(&job->mokken->items[whole->items[b]].pmatrix, check);
        }
    return OG_OK;
}
