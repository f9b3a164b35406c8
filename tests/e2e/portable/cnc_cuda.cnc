// The notation of CnC-CUDA and CnC-HC: constants, tuple tags, and items with no declared key.
|N 5|;
<int [1] first>;
<int [1] second>;
[int limit];
[long square];
[long running];

<first> :: {multiply};
<second> :: (total @ CPU=1, GPU=5);

{multiply : x} -> [square : x], [limit : x];
[limit : 2] -> (fan : k) -> <second : {1..limit[2]}>;
[square : {0..k}] -> (total : k) -> [running : k];

env -> <first : {0..N}>, (fan : 0);
[running : x] -> (env : x);
