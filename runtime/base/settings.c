#include "runtime/base/settings.h"

#include <stdlib.h>

#include "runtime/base/values.h"

enum { LARGEST_COUNT = 1024 }; /* of threads, or of iterations */

typedef struct cnc_text {
    struct cnc_text *next;
    char text[];
} cnc_text;

cnc_status cnc_settings_init(cnc_settings *settings, const cnc_graph_type *type, cnc_error *err)
{
    *settings = (cnc_settings){
        .type = type,
        .params = calloc(1, type->constants_size),
        .has_param = calloc((size_t)type->param_count + 1, sizeof *settings->has_param),
        .steps = calloc((size_t)type->step_count + 1, sizeof *settings->steps)};
    if (!settings->params || !settings->has_param || !settings->steps)
        return cnc_fail(err, CNC_ERR_MEMORY, "no memory for the graph's settings");
    type->set_defaults(settings->params);
    for (int p = 0; p < type->param_count; p++)
        cnc_offer_param(&type->params[p], settings->params, true);
    return CNC_OK;
}

void cnc_settings_release(cnc_settings *settings)
{
    for (cnc_text *text = settings->texts, *next; text; text = next) {
        next = text->next;
        free(text);
    }
    free(settings->params);
    free(settings->has_param);
    free(settings->steps);
}

cnc_status cnc_settings_keep(cnc_settings *settings, const char **text, cnc_error *err)
{
    size_t bytes = strlen(*text) + 1;
    cnc_text *copy = malloc(sizeof *copy + bytes);
    if (!copy)
        return cnc_fail(err, CNC_ERR_MEMORY, "no memory for the value '%s'", *text);
    copy->next = settings->texts;
    settings->texts = copy;
    *text = memcpy(copy->text, *text, bytes);
    return CNC_OK;
}

void cnc_offer_param(const cnc_param_type *param, void *params, bool is_open)
{
    if (!param->offer)
        return;
    cnc_offer *offer = (cnc_offer *)((char *)params + param->offer);
    memcpy(offer->value, (char *)params + param->offset, param->type.size);
    offer->is_open = is_open && !param->required;
}

static bool is_left_open(const cnc_param_type *param, const char *params)
{
    const cnc_offer *offer = (const cnc_offer *)(params + param->offer);
    return param->offer && offer->is_open &&
           memcmp(offer->value, params + param->offset, param->type.size) == 0;
}

void cnc_set_params(cnc_settings *settings, const void *params)
{
    for (int p = 0; p < settings->type->param_count; p++) {
        const cnc_param_type *param = &settings->type->params[p];
        if (param->derived || is_left_open(param, params))
            continue;
        memcpy(settings->params + param->offset, (const char *)params + param->offset,
               param->type.size);
        settings->has_param[p] = true;
    }
}

cnc_status cnc_set_param(cnc_settings *settings, int param, const char *text, cnc_error *err)
{
    const cnc_param_type *type = &settings->type->params[param];
    if (type->derived)
        return cnc_fail(err, CNC_ERR_USAGE, "%s cannot be set: the graph derives it", type->name);
    if (type->type.kind == CNC_STRING && cnc_settings_keep(settings, &text, err) != CNC_OK)
        return err->status;

    max_align_t ignored;
    void *value = settings->has_param[param] ? (void *)&ignored : settings->params + type->offset;
    char expected[128];
    if (!cnc_parse_value(type->type, text, value))
        return cnc_fail(err, CNC_ERR_USAGE, "%s is '%s', but must be %s", type->name, text,
                        cnc_describe_type(type->type, expected, sizeof expected));
    settings->has_param[param] = true;
    cnc_offer_param(type, settings->params, false);
    return CNC_OK;
}

static cnc_status set_count(int *setting, const char *name, const char *text, cnc_error *err)
{
    int count;
    if (!cnc_parse_value((cnc_data_type)CNC_DATA_TYPE(int), text, &count) || count < 1 ||
        count > LARGEST_COUNT)
        return cnc_fail(err, CNC_ERR_USAGE, "%s is '%s', but must be a number from 1 to %d", name,
                        text, LARGEST_COUNT);
    if (!*setting)
        *setting = count;
    return CNC_OK;
}

cnc_status cnc_set_threads(cnc_settings *settings, int step, const char *text, cnc_error *err)
{
    return set_count(&settings->steps[step].threads, "threads", text, err);
}

cnc_status cnc_set_iterations(cnc_settings *settings, int step, const char *text, cnc_error *err)
{
    return set_count(&settings->steps[step].iterations, "iterations", text, err);
}

cnc_status cnc_set_devices(cnc_settings *settings, int step, const char *text, cnc_error *err)
{
    if (cnc_settings_keep(settings, &text, err) != CNC_OK)
        return err->status;
    if (!settings->steps[step].devices)
        settings->steps[step].devices = text;
    return CNC_OK;
}
