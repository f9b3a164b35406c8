#include "runtime/graph/arguments.h"

#include "runtime/base/settings.h"
#include "runtime/base/values.h"

const char *cnc_match_option(const char *argument, const char *name)
{
    size_t length = strlen(name);
    if (strncmp(argument, "--", 2) != 0 || strncmp(argument + 2, name, length) != 0)
        return NULL;
    const char *rest = argument + 2 + length;
    return *rest == '\0' || *rest == '=' ? rest : NULL;
}

static bool set_param(const cnc_graph_type *type, const cnc_param_type *param, const char *rest,
                      char *params)
{
    const char *text = *rest ? rest + 1 : param->type.kind == CNC_BOOL ? "1" : NULL;
    if (text && !param->derived && cnc_parse_value(param->type, text, params + param->offset)) {
        cnc_offer_param(param, params, false);
        return true;
    }

    if (cnc_launched_rank() > 0) /* the first says it for all */
        return false;
    char expected[128];
    if (param->derived)
        fprintf(stderr, "%s: --%s cannot be set: the graph derives it\n", type->name, param->name);
    else if (!text)
        fprintf(stderr, "%s: --%s needs a value: --%s=VALUE\n", type->name, param->name,
                param->name);
    else
        fprintf(stderr, "%s: --%s is '%s', but must be %s\n", type->name, param->name, text,
                cnc_describe_type(param->type, expected, sizeof expected));
    return false;
}

cnc_status cnc_parse_args(const cnc_graph_type *type, void *params, int *argc, char **argv)
{
    cnc_status status = CNC_OK;
    bool options_ended = false;
    int kept = *argc > 0;
    for (int a = 1; a < *argc; a++) {
        options_ended |= strcmp(argv[a], "--") == 0;
        const char *rest = NULL;
        for (int p = 0; p < type->param_count && !rest && !options_ended; p++) {
            rest = cnc_match_option(argv[a], type->params[p].name);
            if (rest && !set_param(type, &type->params[p], rest, params))
                status = CNC_ERR_USAGE;
        }
        if (!rest)
            argv[kept++] = argv[a];
    }
    if (kept < *argc)
        argv[kept] = NULL;
    *argc = kept;
    return status;
}

void cnc_print_params(FILE *out, const cnc_graph_type *type, const void *defaults)
{
    for (int p = 0; p < type->param_count; p++) {
        const cnc_param_type *param = &type->params[p];
        if (param->derived)
            continue;
        const char *name = param->type.kind == CNC_STRING ? "string" : param->type.name;
        int width = fprintf(out, "  --%s=VALUE", param->name);
        fprintf(out, "%*s  %s, %s", width < 24 ? 24 - width : 0, "", name,
                param->required ? "required" : "default ");
        if (!param->required)
            cnc_print_value(out, param->type, (const char *)defaults + param->offset);
        fputc('\n', out);
    }
}
