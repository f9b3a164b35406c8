#include "runtime/graph/config.h"

#include <errno.h>
#include <stdlib.h>

#include "runtime/base/module.h"
#include "runtime/base/options.h"
#include "runtime/base/values.h"
#include "runtime/device/choice.h"

typedef struct reading {
    cnc_settings *settings;
    const char *path;
    cnc_error *err;
    const cnc_yaml *root; /* the one map that may have `version` and `graphs` */
    int step;             /* whose map is being read */
} reading;

typedef cnc_status entry_reader(reading *r, const cnc_yaml *key, const cnc_yaml *value);

/* ---- Any YAML ---- */

static cnc_status CNC_PRINTF(3, 4)
    refuse(const reading *r, const cnc_yaml *at, const char *format, ...)
{
    cnc_fail(r->err, CNC_ERR_USAGE, "%s:%zu: ", r->path, at->line);
    va_list args;
    va_start(args, format);
    cnc_vexplain(r->err, format, args);
    va_end(args);
    return CNC_ERR_USAGE;
}

/* Adds the place to the error of a call that knows none. */
static cnc_status locate(const reading *r, const cnc_yaml *at, cnc_status status)
{
    if (status != CNC_ERR_USAGE)
        return status;
    cnc_error cause = *r->err;
    return refuse(r, at, "%s", cause.message);
}

static bool is(const cnc_yaml *node, const char *text)
{
    return strcmp(node->text, text) == 0;
}

static cnc_status expect_text(const reading *r, const cnc_yaml *key, const cnc_yaml *value)
{
    return value->kind == CNC_YAML_TEXT ? CNC_OK : refuse(r, key, "%s needs one value", key->text);
}

static cnc_status read_map(reading *r, const cnc_yaml *map, const char *name, entry_reader *read)
{
    if (map->kind != CNC_YAML_MAP && map->kind != CNC_YAML_EMPTY)
        return refuse(r, map, "%s must be made of 'key: value' entries", name);
    for (size_t i = 0; i < map->count; i += 2) {
        const cnc_yaml *key = map->at[i];
        for (size_t earlier = 0; earlier < i; earlier += 2)
            if (is(map->at[earlier], key->text))
                return refuse(r, key, "%s was already given on line %zu", key->text,
                              map->at[earlier]->line);
        if (read(r, key, map->at[i + 1]) != CNC_OK)
            return r->err->status;
    }
    return CNC_OK;
}

cnc_status cnc_read_yaml(const char *path, cnc_yaml_visitor *visit, void *closure, cnc_error *err)
{
    cnc_error cause;
    const cnc_yaml_reader *yaml =
        cnc_load_module("yaml", "cnc_yaml_module", CNC_YAML_VERSION, &cause);
    FILE *file = yaml ? fopen(path, "re") : NULL;
    if (!file)
        return cnc_fail(err, yaml ? CNC_ERR_USAGE : cause.status, "cannot read %s: %s", path,
                        yaml ? strerror(errno) : cause.message);
    cnc_status status = yaml->read(file, path, visit, closure, err);
    fclose(file);
    return status;
}

/* ---- Settings ---- */

typedef struct device_list {
    char text[32 * CNC_MAX_DEVICES];
    cnc_choice choice;
} device_list;

/* As CNC_DEVICES is written, or as a YAML list. */
static cnc_status read_devices(const reading *r, const cnc_yaml *key, const cnc_yaml *value,
                               device_list *list)
{
    bool is_list = value->kind == CNC_YAML_LIST;
    size_t used = 0;
    *list->text = '\0';
    for (size_t i = 0; i < (is_list ? value->count : 1) && used < sizeof list->text; i++)
        used += (size_t)snprintf(list->text + used, sizeof list->text - used, "%s%s", i ? "," : "",
                                 (is_list ? value->at[i] : value)->text);
    if (!*list->text)
        return refuse(r, key, "devices needs a name, or a list of names");
    return locate(r, value, cnc_choice_parse(&list->choice, "devices", list->text, r->err));
}

static cnc_status read_step_devices(reading *r, const cnc_yaml *key, const cnc_yaml *value)
{
    const cnc_step_type *step = &r->settings->type->steps[r->step];
    device_list list = {0};
    if (read_devices(r, key, value, &list) != CNC_OK)
        return r->err->status;
    if (!step->portable && list.choice.count > 0)
        return refuse(r, value, "(%s) runs only on the CPU: a device needs a { } step", step->name);
    return cnc_set_devices(r->settings, r->step, list.text, r->err);
}

static cnc_status read_step_entry(reading *r, const cnc_yaml *key, const cnc_yaml *value)
{
    const cnc_step_type *step = &r->settings->type->steps[r->step];
    if (is(key, "devices"))
        return read_step_devices(r, key, value);
    if (!is(key, "threads") && !is(key, "iterations"))
        return refuse(r, key, "a step has no setting '%s', only: devices threads iterations",
                      key->text);
    if (!step->portable)
        return refuse(r, key, "(%s) runs only on the CPU, so it has no threads", step->name);
    if (expect_text(r, key, value) != CNC_OK)
        return r->err->status;
    return locate(r, value,
                  is(key, "threads")
                      ? cnc_set_threads(r->settings, r->step, value->text, r->err)
                      : cnc_set_iterations(r->settings, r->step, value->text, r->err));
}

static cnc_status read_step(reading *r, const cnc_yaml *key, const cnc_yaml *value)
{
    const cnc_graph_type *type = r->settings->type;
    for (r->step = 0; r->step < type->step_count; r->step++)
        if (is(key, type->steps[r->step].name))
            return read_map(r, value, key->text, read_step_entry);

    refuse(r, key, "%s has no step '%s'", type->name, key->text);
    for (int s = 0; s < type->step_count; s++)
        cnc_explain(r->err, "%s %s", s ? "" : ", only:", type->steps[s].name);
    return CNC_ERR_USAGE;
}

static cnc_status read_param(reading *r, const cnc_yaml *key, const cnc_yaml *value)
{
    const cnc_graph_type *type = r->settings->type;
    for (int p = 0; p < type->param_count; p++)
        if (is(key, type->params[p].name))
            return expect_text(r, key, value) != CNC_OK
                       ? r->err->status
                       : locate(r, value, cnc_set_param(r->settings, p, value->text, r->err));

    refuse(r, key, "%s has no parameter '%s'", type->name, key->text);
    for (int p = 0, shown = 0; p < type->param_count; p++)
        if (!type->params[p].derived)
            cnc_explain(r->err, "%s %s", shown++ ? "" : ", only:", type->params[p].name);
    return CNC_ERR_USAGE;
}

static cnc_status read_option(reading *r, int option, const cnc_yaml *key, const cnc_yaml *value)
{
    device_list list;
    bool is_devices = is(key, "devices");
    if ((is_devices ? read_devices(r, key, value, &list) : expect_text(r, key, value)) != CNC_OK)
        return r->err->status;
    const char *text = is_devices ? list.text : value->text;
    return locate(r, value, cnc_set_option(r->settings, option, text, r->err));
}

static cnc_status read_setting(reading *r, const cnc_yaml *key, const cnc_yaml *value)
{
    if (is(key, "parameters"))
        return read_map(r, value, key->text, read_param);
    if (is(key, "steps"))
        return read_map(r, value, key->text, read_step);
    if (r->root && (is(key, "version") || is(key, "graphs")))
        return CNC_OK;
    for (int option = 0; cnc_option_key(option); option++)
        if (is(key, cnc_option_key(option)))
            return read_option(r, option, key, value);

    refuse(r, key, "there is no setting '%s', only:", key->text);
    for (int option = 0; cnc_option_key(option); option++)
        cnc_explain(r->err, " %s", cnc_option_key(option));
    cnc_explain(r->err, " parameters steps%s", r->root ? " graphs version" : "");
    return CNC_ERR_USAGE;
}

cnc_status cnc_apply_settings(cnc_settings *settings, const cnc_yaml *map, const char *path,
                              cnc_error *err)
{
    return read_map(&(reading){settings, path, err, NULL, 0}, map, "the settings", read_setting);
}

/* ---- The file ---- */

static cnc_status read_graph(reading *r, const cnc_yaml *key, const cnc_yaml *value)
{
    return is(key, r->settings->type->name)
               ? cnc_apply_settings(r->settings, value, r->path, r->err)
               : CNC_OK;
}

static cnc_status read_version(reading *r, const cnc_yaml *key, const cnc_yaml *value)
{
    int version = 0;
    cnc_parse_value((cnc_data_type)CNC_DATA_TYPE(int), value->text, &version);
    if (is(key, "version") && version != CNC_CONFIG_VERSION)
        return refuse(r, key, "version is '%s', but must be %d", value->text, CNC_CONFIG_VERSION);
    return CNC_OK;
}

static cnc_status read_graphs(reading *r, const cnc_yaml *key, const cnc_yaml *value)
{
    return is(key, "graphs") ? read_map(r, value, key->text, read_graph) : CNC_OK;
}

/* What is said of this graph by name wins over what is said of all. */
static cnc_status read_file(const cnc_yaml *root, void *closure)
{
    static entry_reader *const passes[] = {read_version, read_graphs, read_setting};
    reading *r = closure;
    r->root = root;
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
        if (read_map(r, root, "the file", passes[i]) != CNC_OK)
            return r->err->status;
    return CNC_OK;
}

cnc_status cnc_gather_settings(cnc_settings *settings, const cnc_graph_type *type,
                               const cnc_options *given, size_t size, cnc_error *err)
{
    if (type->version != CNC_GLUE_VERSION)
        return cnc_fail(
            err, CNC_ERR_USAGE,
            "the graph was translated for another version of libcnc: translate it again");
    if (cnc_settings_init(settings, type, err) != CNC_OK ||
        cnc_set_options(settings, given, size, err) != CNC_OK)
        return err->status;

    const char *path = settings->options.config;
    if (!path || !*path)
        return CNC_OK;
    return cnc_read_yaml(path, read_file, &(reading){settings, path, err, NULL, 0}, err);
}
