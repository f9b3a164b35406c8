// Plain C99 that a device's own language would refuse.
[int64_t value : i];
env -> {compute : {0..5}};
{compute : i} -> [value : i];
[value] -> env;
