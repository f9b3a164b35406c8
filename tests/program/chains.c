#include <threads.h>

#include "chains.cnc.h"

CNC_STEP(link)
{
    if (nap > 0)
        thrd_sleep(&(struct timespec){nap / 1000000, nap % 1000000 * 1000L}, NULL);
    if (t == fail_at)
        CNC_FAIL("a \"weak\" link");
    *after = before ? *before + 1 : 1;
}

CNC_STEP(spell)
{
    *letters = (int)strlen(label);
}
