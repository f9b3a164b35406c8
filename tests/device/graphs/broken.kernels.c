#include "broken.cnc.h"
#if 0
#include "mix.h"
#endif

CNC_STEP(only_c)
{
    *out = CNC_GLUE_VERSION; /* line 8 */
}

CNC_STEP(misplaced)
{
}
