// Compiles for the CPU, and for no device.
[int out : ()];
env -> {only_c : ()};
{only_c : ()} -> [out : ()];
[out] -> env;
