#include "runtime/store/pages.h"

enum { PAGES_BEFORE_SWEEP = 4, WIDE_PAGES_BEFORE_SWEEP = 256 };

void cnc_pages_init(cnc_pages *table, int arity, int axis, bool has_slots, bool remember)
{
    table->arity = table->record.arity = arity;
    table->axis = table->record.axis = axis;
    table->seed = cnc_mix(0, (int64_t)(uintptr_t)table);
    table->remember = remember;
    for (int k = 0; k < arity; k++)
        table->masks[k] = k == axis ? -CNC_PAGE_KEYS : -1;

    size_t slots = !has_slots ? 0 : arity == 0 ? 1 : CNC_PAGE_KEYS;
    size_t bytes = sizeof(cnc_page) + (size_t)arity * sizeof(int64_t) + slots * sizeof(cnc_slot);
    table->page_bytes = (bytes + CNC_CACHE_LINE - 1) / CNC_CACHE_LINE * CNC_CACHE_LINE;
}

/* Whether the locked page is empty, and what it knows is safe in the record. */
static bool can_go(cnc_pages *table, cnc_cache *cache, const cnc_page *page)
{
    if (page->present || page->awaited)
        return false;
    return !page->remember || !page->was_put ||
           cnc_record_add(&table->record, cache, page->first_key, page->was_put);
}

/* Waiting for the number of pages to double makes the cost constant for each page. */
static void sweep(cnc_pages *table, cnc_shard *shard, cnc_cache *cache)
{
    for (cnc_page *page = cnc_map_next(&shard->pages, NULL), *next; page; page = next) {
        next = cnc_map_next(&shard->pages, page);
        if (!cnc_try_lock(&page->lock))
            continue;
        if (can_go(table, cache, page)) {
            cnc_map_remove(&shard->pages, page);
            page->table = NULL;
            page->entry.next = (cnc_entry *)shard->spare;
            shard->spare = page;
        }
        cnc_unlock(&page->lock);
    }
    shard->sweep_at = 2 * shard->pages.count;
}

static cnc_page *take_spare_page(cnc_pages *table, cnc_shard *shard, cnc_cache *cache)
{
    int64_t more = atomic_load_explicit(&table->is_wide, memory_order_relaxed)
                       ? WIDE_PAGES_BEFORE_SWEEP
                       : PAGES_BEFORE_SWEEP;
    if (!shard->spare && shard->pages.count >= shard->sweep_at + more)
        sweep(table, shard, cache);

    cnc_page *page = shard->spare;
    if (page)
        shard->spare = (cnc_page *)page->entry.next;
    else if ((page = cnc_alloc(cache, table->page_bytes)))
        *page = (cnc_page){.entry = {.key = page->first_key, .arity = table->arity}};
    return page;
}

static cnc_page *add_locked_page(cnc_pages *table, cnc_shard *shard, cnc_cache *cache,
                                 const int64_t *first_key)
{
    cnc_page *page = take_spare_page(table, shard, cache);
    if (!page)
        return NULL;

    cnc_lock(&page->lock);
    memcpy(page->first_key, first_key, (size_t)table->arity * sizeof *first_key);
    if (!cnc_map_insert(&shard->pages, cache, page)) {
        cnc_unlock(&page->lock);
        return NULL;
    }
    page->table = table;
    page->was_put = cnc_record_find(&table->record, first_key);
    page->remember = table->remember;
    page->boxed = page->kept = 0;
    return page;
}

static cnc_page *look_up(cnc_pages *table, cnc_cache *cache, const int64_t *key)
{
    int64_t first_key[CNC_MAX_ARITY];
    uint64_t hash = 0;
    for (int k = 0; k < table->arity; k++) {
        first_key[k] = key[k] & table->masks[k];
        hash = cnc_mix(hash, first_key[k]);
    }
    /* The map uses the highest bits. */
    cnc_shard *shard = &table->shards[(hash >> 32) % CNC_SHARDS];

    cnc_lock(&shard->lock);
    cnc_page *page = cnc_map_find(&shard->pages, first_key, table->arity);
    if (page)
        cnc_lock(&page->lock);
    else
        page = add_locked_page(table, shard, cache, first_key);
    cnc_unlock(&shard->lock);
    return page;
}

cnc_page *cnc_lock_page(cnc_pages *table, cnc_hints *hints, const int64_t *key)
{
    cnc_page *page = cnc_follow_hint(table, hints, key, table->arity);
    if (!page)
        page = *cnc_hint_for(table, hints, key, table->arity) = look_up(table, hints->cache, key);
    return page;
}

void cnc_pages_each(cnc_pages *table, cnc_bits (*choose)(const cnc_page *page),
                    cnc_slot_visitor *visit, void *closure)
{
    int64_t key[CNC_MAX_ARITY] = {0};
    for (int s = 0; s < CNC_SHARDS; s++) {
        for (cnc_page *page = NULL; (page = cnc_map_next(&table->shards[s].pages, page));) {
            memcpy(key, page->first_key, (size_t)table->arity * sizeof *key);
            for (cnc_bits bits = choose(page); bits; bits &= bits - 1) {
                int index = __builtin_ctz(bits);
                if (table->arity > 0)
                    key[table->axis] = page->first_key[table->axis] + index;
                visit(closure, key, page, index);
            }
        }
    }
}
