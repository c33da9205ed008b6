/* Writes out each design's entries, and each member's scores in the same lanes. */
#ifndef OG_RASCH_ENTRIES_H
#define OG_RASCH_ENTRIES_H

#include "rasch/groups.h"

/* Completes groups whose members are known. `score` is by cell and category. */
OG_CHECKED og_status og_groups_lay_out(const og_fit *fit, const uint8_t *score, const og_run *run,
                                       og_pool *scratch, og_pool *pool, og_groups *groups,
                                       og_error *error);

#endif
