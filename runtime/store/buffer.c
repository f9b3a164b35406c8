#include "runtime/store/buffer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/store/names.h"

/* ---- Empties ----
 *
 * Writing to memory that is in another core's cache can cost several times as much. So a large
 * buffer whose item is gone goes back to its maker, for that one's next output. */

enum { LARGEST_EMPTY = 2 << 20 }; /* more would not stay in a cache */

static void free_buffer(cnc_agent *agent, cnc_buffer *buffer)
{
    if (buffer->data && !buffer->lent)
        cnc_free(&agent->cache, buffer->data, buffer->bytes);
    cnc_free(&agent->cache, buffer, sizeof *buffer);
}

static void count_empty(cnc_store *store, int64_t bytes)
{
    if (llabs(bytes) > CNC_METER_SLACK)
        atomic_fetch_add_explicit(&store->empty_bytes, bytes, memory_order_relaxed);
}

/* Any thread fills a free place, and only the maker clears one. The exchange publishes the last
 * reads of the item to take_empty. */
static bool return_to_maker(cnc_store *store, cnc_buffer *buffer)
{
    if (!buffer->maker || !buffer->data || buffer->lent || buffer->bytes > LARGEST_EMPTY)
        return false;
    ASAN_POISON_MEMORY_REGION((cnc_free_block *)buffer->data + 1,
                              buffer->bytes - sizeof(cnc_free_block));
    cnc_agent *maker = buffer->maker;
    int64_t bytes = (int64_t)buffer->bytes;
    for (int i = 0; i < CNC_EMPTIES; i++) {
        cnc_buffer *none = NULL;
        if (atomic_compare_exchange_strong(&maker->empties[i], &none, buffer)) {
            count_empty(store, bytes);
            return true;
        }
    }
    return false;
}

/* If none has the size, each in turn makes way for one that will. */
static void *take_empty(cnc_agent *agent, size_t bytes)
{
    for (int i = 0; i < CNC_EMPTIES; i++) {
        cnc_buffer *empty = agent->empties[i];
        if (empty && empty->bytes == bytes) {
            void *data = empty->data;
            ASAN_UNPOISON_MEMORY_REGION(data, bytes);
            agent->empties[i] = NULL;
            count_empty(agent->store, -(int64_t)bytes);
            cnc_free(&agent->cache, empty, sizeof *empty);
            return data;
        }
    }
    cnc_buffer *misfit = atomic_exchange(&agent->empties[agent->misses++ % CNC_EMPTIES], NULL);
    if (misfit) {
        count_empty(agent->store, -(int64_t)misfit->bytes);
        free_buffer(agent, misfit);
    }
    return NULL;
}

static void *take_bytes(cnc_agent *agent, size_t bytes)
{
    void *data = bytes >= CNC_LARGE_BYTES && agent->is_maker ? take_empty(agent, bytes) : NULL;
    return data ? data : cnc_alloc(&agent->cache, bytes);
}

/* ---- Buffers and cells ---- */

bool cnc_buffer_create(cnc_agent *agent, cnc_cell *cell, const cnc_items_type *type,
                       const int64_t *key, int64_t length, cnc_backing backing)
{
    if (length < 0) {
        cnc_agent_fail(agent, CNC_ERR_GRAPH, "the length of %s is negative: %" PRId64,
                       cnc_item_name(type, key).text, length);
        return false;
    }

    int64_t bytes;
    void *data = NULL;
    cnc_buffer *buffer = NULL;
    if (!__builtin_mul_overflow(length, type->element.size, &bytes) &&
        (backing != CNC_POOLED || (data = take_bytes(agent, (size_t)bytes))))
        buffer = cnc_alloc(&agent->cache, sizeof *buffer);
    if (!buffer) {
        cnc_agent_fail(agent, CNC_ERR_MEMORY, "no memory for %s: %" PRId64 " elements of %zu bytes",
                       cnc_item_name(type, key).text, length, type->element.size);
        return false;
    }

    *buffer = (cnc_buffer){.holds = 1,
                           .type = type,
                           .data = data,
                           .bytes = (size_t)bytes,
                           .length = length,
                           .lent = backing == CNC_LENT,
                           .off_host = backing == CNC_OFF_HOST};
    *cell = (cnc_cell){.data = data, .buffer = buffer};
    if (backing == CNC_POOLED)
        cnc_buffer_count(agent, buffer, true);
    return true;
}

void cnc_buffer_destroy(cnc_agent *agent, cnc_buffer *buffer)
{
    if (atomic_load_explicit(&buffer->residence, memory_order_relaxed) &&
        !agent->store->drop_residence(agent, buffer))
        return;
    cnc_buffer_count(agent, buffer, false);
    if (!return_to_maker(agent->store, buffer))
        free_buffer(agent, buffer);
}

bool cnc_cell_copy(cnc_agent *agent, cnc_cell *cell, const cnc_items_type *type, const int64_t *key,
                   const void *data, int64_t length)
{
    if (cnc_is_small(type) && length == 1)
        *cell = (cnc_cell){.data = cell->value};
    else if (!cnc_buffer_create(agent, cell, type, key, length, CNC_POOLED))
        return false;
    if (length > 0)
        memcpy(cell->data, data, (size_t)length * type->element.size);
    return true;
}

bool cnc_cell_borrow(cnc_agent *agent, cnc_cell *cell, const cnc_items_type *type,
                     const int64_t *key, const void *data, int64_t length)
{
    if (!cnc_can_borrow(type, data, length))
        return cnc_cell_copy(agent, cell, type, key, data, length);
    if (!cnc_buffer_create(agent, cell, type, key, length, CNC_LENT))
        return false;
    cell->data = cell->buffer->data = (void *)data;
    return true;
}
