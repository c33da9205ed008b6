#include "rasch/estimate/one_sided.h"

#include "base/partition.h"

/* Node 0 is all that is anchored. The elements of one facet follow, and then the persons. */
typedef struct {
    const og_fit *fit;
    uint32_t facet, n_nodes;
    size_t *start; /* of each node's bounds */
    uint32_t *bounds;
    uint32_t *set; /* a partition: the nodes that any rating connects */
} graph;

static uint32_t node_of(const graph *links, uint32_t facet, uint32_t element) {
    uint32_t first = 1 + (facet == OG_PERSON ? links->fit->ratings->facets[links->facet].count : 0);
    return links->fit->state[facet][element] == OG_ANCHORED ? 0 : first + element;
}

/* Counts the bound, or stores it once there is room. */
static void add_bound(const graph *links, uint32_t low, uint32_t high) {
    if (links->bounds)
        links->bounds[links->start[low + 1]++] = high;
    else
        links->start[(size_t)low + 2]++;
}

static void add_bounds(const graph *links) {
    const og_fit *fit = links->fit;
    const og_ratings *ratings = fit->ratings;
    for (uint32_t p = 0; p < ratings->facets[OG_PERSON].count; p++) {
        if (!og_state_used(fit->state[OG_PERSON][p]))
            continue;
        uint32_t person = node_of(links, OG_PERSON, p);
        for (size_t i = ratings->person_start[p]; i < ratings->person_start[p + 1]; i++) {
            uint32_t cell = ratings->cell[i];
            if (!fit->cell_used[cell])
                continue;
            const og_scale *scale = &fit->scales[fit->cell_scale[cell]];
            uint32_t element =
                node_of(links, links->facet, ratings->facets[links->facet].of_cell[cell]);
            uint32_t score = scale->score_of[ratings->category[i]];
            if (score < scale->steps)
                add_bound(links, person, element);
            if (score > 0)
                add_bound(links, element, person);
            if (!links->bounds)
                og_partition_join(links->set, person, element);
        }
    }
}

typedef struct {
    size_t next;        /* its next bound to follow */
    uint32_t from;      /* the node from which it was reached */
    uint32_t below;     /* on the stack of nodes that have no part yet */
    uint32_t time, low; /* of its visit, from 1; and the earliest that it leads back to */
    uint32_t part;      /* one of the nodes of its part, or OG_NONE */
    uint32_t weight;    /* of the part that it names */
} visit;

/* Tarjan's search, without recursion. */
static void find_parts(const graph *links, visit *nodes) {
    uint32_t time = 0, top = OG_NONE;
    for (uint32_t root = 0; root < links->n_nodes; root++)
        for (uint32_t at = nodes[root].time ? OG_NONE : root, from = OG_NONE; at != OG_NONE;) {
            visit *own = &nodes[at];
            if (!own->time) {
                time++;
                *own = (visit){links->start[at], from, top, time, time, OG_NONE, 0};
                top = at;
            }
            if (own->next < links->start[at + 1]) {
                const visit *other = &nodes[links->bounds[own->next]];
                if (!other->time) {
                    from = at;
                    at = links->bounds[own->next];
                    continue;
                }
                own->low = other->part == OG_NONE && other->low < own->low ? other->low : own->low;
                own->next++;
                continue;
            }
            for (; own->low == own->time && own->part == OG_NONE; top = nodes[top].below)
                nodes[top].part = at;
            at = own->from;
        }
}

typedef struct {
    uint32_t part, weight; /* the part is OG_NONE after a tie */
} keeper;

static void choose_parts(const graph *links, visit *nodes, keeper *kept) {
    uint32_t last = links->fit->ratings->facets[links->facet].count;
    for (uint32_t node = 1; node <= last; node++)
        nodes[nodes[node].part].weight++;
    nodes[nodes[0].part].weight = UINT32_MAX;
    for (uint32_t node = 0; node <= last; node++) {
        keeper own = {nodes[node].part, nodes[nodes[node].part].weight};
        keeper *best = &kept[og_partition_root(links->set, node)];
        if (own.weight > best->weight)
            *best = own;
        else if (own.weight == best->weight && own.part != best->part)
            best->part = OG_NONE;
    }
}

/* Sets `loose` by element. */
static og_status judge_facet(const og_fit *fit, uint32_t facet, bool *loose, og_pool *scratch,
                             og_error *error) {
    uint32_t count = fit->ratings->facets[facet].count;
    uint32_t n_nodes = 1 + count + fit->ratings->facets[OG_PERSON].count;
    graph links = {fit,     facet,
                   n_nodes, OG_NEW(scratch, size_t, (size_t)n_nodes + 2),
                   NULL,    OG_NEW(scratch, uint32_t, n_nodes)};
    visit *nodes = OG_NEW(scratch, visit, n_nodes);
    keeper *kept = OG_NEW(scratch, keeper, n_nodes);
    if (!links.start || !links.set || !nodes || !kept)
        return OG_NO_MEMORY(error);
    for (uint32_t node = 0; node < n_nodes; node++)
        links.set[node] = node;
    add_bounds(&links);
    for (size_t node = 0; node < n_nodes; node++)
        links.start[node + 2] += links.start[node + 1];
    links.bounds = OG_NEW(scratch, uint32_t, links.start[(size_t)n_nodes + 1]);
    if (!links.bounds)
        return OG_NO_MEMORY(error);
    add_bounds(&links);
    find_parts(&links, nodes);
    choose_parts(&links, nodes, kept);
    for (uint32_t e = 0; e < count; e++)
        loose[e] = nodes[1 + e].part != kept[og_partition_root(links.set, 1 + e)].part;
    return OG_OK;
}

og_status og_one_sided_mark(og_fit *fit, bool *any, og_error *error) {
    *any = false;
    for (uint32_t f = 1; f < fit->ratings->n_facets; f++) {
        og_pool scratch = {0};
        uint32_t count = fit->ratings->facets[f].count;
        bool *loose = OG_NEW(&scratch, bool, count);
        og_status status =
            loose ? judge_facet(fit, f, loose, &scratch, error) : OG_NO_MEMORY(error);
        for (uint32_t e = 0; loose && e < count; e++)
            if (loose[e]) {
                fit->state[f][e] = OG_INFINITE;
                *any = fit->infinite = true;
            }
        og_pool_free(&scratch);
        OG_TRY(status);
    }
    return OG_OK;
}
