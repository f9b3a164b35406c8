/* What a profile says of "why is it slow?": the second half of CNC_STATS. */
#ifndef RUNTIME_PROFILE_FINDINGS_H
#define RUNTIME_PROFILE_FINDINGS_H

#include <stdio.h>

#include "runtime/profile/profile.h"

/* Both are for the host, between runs. The first writes lines, and the second fields of a JSON
 * object, each followed by a comma. */
void cnc_print_findings(FILE *out, cnc_profile *profile, const cnc_stats *stats);
void cnc_print_findings_json(FILE *out, cnc_profile *profile, const cnc_stats *stats);

#endif
