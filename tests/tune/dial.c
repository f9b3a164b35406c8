#include "dial.cnc.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

enum { SLOW, FAST, FAILS, WRONG, CRASHES, HANGS, REFUSED, NOT_A_NUMBER };

CNC_STEP(work)
{
    if (mode == FAILS)
        CNC_FAIL("this mode fails");
    if (mode == CRASHES)
        raise(SIGKILL);
    if (i == 0 && (mode == SLOW || mode == HANGS))
        usleep(mode == SLOW ? 100 * 1000 : 100 * 1000 * 1000);

    /* The fast mode's rounding is within the tolerance. */
    const double error = mode == FAST           ? 1e-7
                         : mode == WRONG        ? 1e-2
                         : mode == NOT_A_NUMBER ? NAN
                                                : 0;
    for (int k = 0; k < width; k++)
        y[k] = (double)(1 + i * width + k) * (1 + error);
}
