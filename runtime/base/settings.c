#include "runtime/base/settings.h"

#include <stdlib.h>

#include "runtime/base/values.h"

enum { MOST_THREADS = 1024 };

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
    return CNC_OK;
}

cnc_status cnc_set_threads(cnc_settings *settings, int step, const char *text, cnc_error *err)
{
    int threads;
    if (!cnc_parse_value((cnc_data_type)CNC_DATA_TYPE(int), text, &threads) || threads < 1 ||
        threads > MOST_THREADS)
        return cnc_fail(err, CNC_ERR_USAGE, "threads is '%s', but must be a number from 1 to %d",
                        text, MOST_THREADS);
    if (!settings->steps[step].threads)
        settings->steps[step].threads = threads;
    return CNC_OK;
}

cnc_status cnc_set_devices(cnc_settings *settings, int step, const char *text, cnc_error *err)
{
    if (cnc_settings_keep(settings, &text, err) != CNC_OK)
        return err->status;
    if (!settings->steps[step].devices)
        settings->steps[step].devices = text;
    return CNC_OK;
}
