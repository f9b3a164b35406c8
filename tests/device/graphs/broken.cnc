// Compiles for the CPU, and for no device.
[int out : ()];
env -> {only_c : ()}, (misplaced : ());
{only_c : ()} -> [out : ()];
[out] -> env;
