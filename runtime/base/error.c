#include "runtime/base/error.h"

#include <stdio.h>
#include <string.h>

cnc_status cnc_fail(cnc_error *err, cnc_status status, const char *format, ...)
{
    err->status = status;
    err->message[0] = '\0';

    va_list args;
    va_start(args, format);
    cnc_vexplain(err, format, args);
    va_end(args);
    return status;
}

void cnc_explain(cnc_error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    cnc_vexplain(err, format, args);
    va_end(args);
}

void cnc_vexplain(cnc_error *err, const char *format, va_list args)
{
    size_t used = strlen(err->message);
    vsnprintf(err->message + used, sizeof err->message - used, format, args);
}
