/* The parameters that a program's own `main` starts from. */
#include <pthread.h>
#include <stdlib.h>

#include "runtime/graph/config.h"
#include "runtime/graph/tuning/entries.h"
#include "runtime/graph/tuning/trial.h"

/* A copy that is never freed, so only one is made of each text. NULL if there is no memory. */
static const char *keep_for_ever(const char *text)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct kept {
        struct kept *next;
        char text[];
    } * all;

    pthread_mutex_lock(&mutex);
    struct kept *kept = all;
    while (kept && strcmp(kept->text, text) != 0)
        kept = kept->next;
    if (!kept && (kept = malloc(sizeof *kept + strlen(text) + 1))) {
        memcpy(kept->text, text, strlen(text) + 1);
        kept->next = all;
        all = kept;
    }
    pthread_mutex_unlock(&mutex);
    return kept ? kept->text : NULL;
}

static void copy_set_params(const cnc_settings *settings, char *params)
{
    for (int p = 0; p < settings->type->param_count; p++) {
        const cnc_param_type *param = &settings->type->params[p];
        if (!settings->has_param[p])
            continue;
        void *value = params + param->offset;
        memcpy(value, settings->params + param->offset, param->type.size);
        if (param->type.kind == CNC_STRING)
            *(const char **)value = keep_for_ever(*(const char **)value);
    }
}

/* Whether any is left to be tuned. */
static bool open_offers(const cnc_settings *settings, char *params)
{
    bool any = false;
    for (int p = 0; p < settings->type->param_count; p++) {
        cnc_offer_param(&settings->type->params[p], params, !settings->has_param[p]);
        any |= settings->type->params[p].offer && !settings->has_param[p];
    }
    return any;
}

/* A host's value shows only by differing from the one offered. So that one is the likeliest to be
 * chosen in the end. A trial offers the defaults, to expose a host that lays out its data by them.
 */
static void offer_tuned_values(cnc_settings *settings, char *params)
{
    const cnc_graph_type *type = settings->type;
    cnc_error ignored;
    if (cnc_is_on_trial(type) || cnc_apply_tuning(settings, &ignored) != CNC_OK)
        return;
    copy_set_params(settings, params);
    for (const cnc_param_type *param = type->params; param < type->params + type->param_count;
         param++)
        if (param->offer)
            cnc_offer_param(param, params, ((cnc_offer *)(params + param->offer))->is_open);
}

void cnc_default_params(const cnc_graph_type *type, void *params)
{
    if (type->version != CNC_GLUE_VERSION)
        return;
    type->set_defaults(params);

    cnc_settings settings = {0};
    cnc_error ignored;
    if (cnc_gather_settings(&settings, type, NULL, 0, &ignored) == CNC_OK) {
        copy_set_params(&settings, params);
        if (open_offers(&settings, params))
            offer_tuned_values(&settings, params);
    }
    cnc_settings_release(&settings);
}
