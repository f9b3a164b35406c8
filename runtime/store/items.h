/* An item collection: a write-once map from key to value.
 *
 * An item never changes once it is put, which is why a graph computes the same result under every
 * schedule. It is put with the number of times that it will be read, and the last read frees its
 * slot. Steps reach it through cnc_take and cnc_put, which any thread may call at any time. The
 * functions here are for the host, between runs. */
#ifndef RUNTIME_STORE_ITEMS_H
#define RUNTIME_STORE_ITEMS_H

#include "runtime/store/instance.h"

/* Whether it is there or, as far as the store remembers, ever was. */
bool cnc_items_was_put(cnc_agent *agent, int items, const int64_t *key);

/* Takes the item into `cell` for `reads` reads that were made on other ranks. Any thread may call.
 * False after a failure. */
bool cnc_items_count_down(cnc_agent *agent, int items, const int64_t *key, int64_t reads,
                          cnc_cell *cell);

/* Another rank has put this value at the `$last` component. */
void cnc_items_raise_last(cnc_agent *agent, int items, int64_t last);

/* Shows a kept item in `view`, which holds nothing. Its `data` lasts until the next put or run. */
bool cnc_items_view_kept(cnc_agent *agent, int items, const int64_t *key, cnc_cell *view);

/* Takes back an item that no step reads, so that it can be put again. */
void cnc_items_withdraw(cnc_agent *agent, int items, const int64_t *key);

/* Both visit in no useful order, and the visitor may use only the key that it is given. */
typedef void cnc_key_visitor(void *closure, const int64_t *key);
void cnc_items_each_kept(cnc_items *items, cnc_key_visitor *visit, void *closure);

typedef void cnc_waiter_visitor(void *closure, const int64_t *key, cnc_instance *waiter);
void cnc_items_each_waiter(cnc_items *items, cnc_waiter_visitor *visit, void *closure);

#endif
