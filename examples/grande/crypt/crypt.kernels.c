#include "crypt.cnc.h"
#include "idea.h"

CNC_STEP(encrypt)
{
    *cipher = idea(*plain, subkeys, standard);
}

CNC_STEP(decrypt)
{
    *recovered = idea(*cipher, subkeys, standard);
}
