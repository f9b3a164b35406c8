/* A profile as a timeline in the Trace Event Format, which Perfetto opens. */
#ifndef RUNTIME_PROFILE_TRACE_H
#define RUNTIME_PROFILE_TRACE_H

#include "runtime/profile/profile.h"

enum { CNC_TRACE_VERSION = 1 };

/* Between runs. `failure` is why the last run did not succeed, or "". So that many short runs stay
 * cheap, the file is left as it is unless that is given, the profile has doubled, or `is_last`. The
 * store fails if it cannot be written. */
void cnc_write_trace(cnc_profile *profile, const char *failure, bool is_last);

#endif
