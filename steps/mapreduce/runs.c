/* Reading, sorting and merging runs of pairs. */
#include "steps/mapreduce/runs.h"

#include <stdlib.h>
#include <string.h>

static cnc_mr_pair pair_at(const uint64_t *at, size_t left)
{
    if (left == 0)
        return (cnc_mr_pair){0};
    const size_t key_size = (uint32_t)*at;
    return (cnc_mr_pair){at + 1, at + pair_words(key_size, 0), key_size, *at >> 32, left};
}

static const uint64_t *start_of(const cnc_mr_pair *pair)
{
    return (const uint64_t *)pair->key - 1;
}

static size_t words_of(const cnc_mr_pair *pair)
{
    return pair_words(pair->key_size, pair->value_size);
}

cnc_mr_pair cnc_mr_first(const uint64_t *result)
{
    return result ? pair_at(result + CNC_MR_RUN_HEAD, result[CNC_MR_RUN_PAIRS]) : pair_at(NULL, 0);
}

void cnc_mr_next(cnc_mr_pair *pair)
{
    if (pair->key)
        *pair = pair_at(start_of(pair) + words_of(pair), pair->left - 1);
}

int cnc_mr_by_key(const cnc_mr_pair *a, const cnc_mr_pair *b)
{
    const int order = memcmp(a->key, b->key, a->key_size < b->key_size ? a->key_size : b->key_size);
    return order ? order : (a->key_size > b->key_size) - (a->key_size < b->key_size);
}

/* Keys settle a tie, so that a sorted result is the same however the work was divided. */
static int compare(const void *a, const void *b, void *closure)
{
    const int order = (*(cnc_mr_order **)closure)(a, b);
    return order ? order : cnc_mr_by_key(a, b);
}

static uint64_t *append(uint64_t *to, const cnc_mr_pair *pair)
{
    return mempcpy(to, start_of(pair), words_of(pair) * sizeof *to);
}

bool cnc_mr_sort(const cnc_mr_words *pairs, cnc_mr_order *order, uint64_t *run)
{
    size_t count = 0;
    for (size_t at = 0; at < pairs->count; count++)
        at += pair_words((uint32_t)pairs->at[at], pairs->at[at] >> 32);
    run[CNC_MR_RUN_PAIRS] = count;
    run[CNC_MR_RUN_WORDS] = pairs->count;
    uint64_t *to = run + CNC_MR_RUN_HEAD;
    if (count == 0)
        return true;
    if (!order)
        return memcpy(to, pairs->at, pairs->count * sizeof *to);

    cnc_mr_pair *list = malloc(count * sizeof *list);
    if (!list)
        return false;
    for (cnc_mr_pair pair = pair_at(pairs->at, count); pair.key; cnc_mr_next(&pair))
        list[count - pair.left] = pair;
    qsort_r(list, count, sizeof *list, compare, &order);
    for (size_t k = 0; k < count; k++)
        to = append(to, &list[k]);
    free(list);
    return true;
}

/* ---- Merging, with a heap of each run's next pair ---- */

static void sift_down(cnc_mr_pair *heap, size_t count, size_t at, cnc_mr_order *order)
{
    const cnc_mr_pair moved = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && compare(&heap[child + 1], &heap[child], &order) < 0;
        if (compare(&moved, &heap[child], &order) <= 0)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

static bool interleave(const uint64_t *const *runs, int64_t run_count, cnc_mr_order *order,
                       uint64_t *to)
{
    cnc_mr_pair *heap = malloc((size_t)run_count * sizeof *heap);
    if (!heap)
        return false;
    size_t count = 0;
    for (int64_t k = 0; k < run_count; k++)
        if (runs[k][CNC_MR_RUN_PAIRS] > 0)
            heap[count++] = cnc_mr_first(runs[k]);
    for (size_t at = count / 2; at-- > 0;)
        sift_down(heap, count, at, order);

    while (count > 0) {
        to = append(to, heap);
        cnc_mr_next(heap);
        if (!heap->key)
            *heap = heap[--count];
        sift_down(heap, count, 0, order);
    }
    free(heap);
    return true;
}

bool cnc_mr_merge(const uint64_t *const *runs, int64_t count, cnc_mr_order *order, uint64_t *run)
{
    run[CNC_MR_RUN_PAIRS] = run[CNC_MR_RUN_WORDS] = 0;
    for (int64_t k = 0; k < count; k++) {
        if (!order)
            memcpy(run + CNC_MR_RUN_HEAD + run[CNC_MR_RUN_WORDS], runs[k] + CNC_MR_RUN_HEAD,
                   runs[k][CNC_MR_RUN_WORDS] * sizeof *run);
        run[CNC_MR_RUN_PAIRS] += runs[k][CNC_MR_RUN_PAIRS];
        run[CNC_MR_RUN_WORDS] += runs[k][CNC_MR_RUN_WORDS];
    }
    return !order || interleave(runs, count, order, run + CNC_MR_RUN_HEAD);
}
