/* A profile as a timeline in the Trace Event Format, which Perfetto opens. A trace is a head, the
 * events of each rank, and a tail. These are for the host, between runs. */
#ifndef RUNTIME_PROFILE_TRACE_H
#define RUNTIME_PROFILE_TRACE_H

#include <stdio.h>

#include "runtime/profile/profile.h"

enum { CNC_TRACE_VERSION = 1 };

/* Of its events, roughly. */
size_t cnc_trace_size(cnc_profile *profile);

void cnc_write_trace_head(FILE *out);
/* `failure` is why the last run did not succeed, or "". */
void cnc_write_trace_events(FILE *out, cnc_profile *profile, const char *failure);
void cnc_write_trace_tail(FILE *out, bool is_complete);

#endif
