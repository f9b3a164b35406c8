// Instances that prefer a device, and are all ready at once while it is busy with another step.
$param int count = 200;

[uint32_t state : t];
[int square : i];
{churn @ CPU=1, GPU=2}, {make @ CPU=1, GPU=2};

{churn : t} <- [old @ state : t-1] $when(t > 0) -> [state : t];
(start : ()) <- [state : 0] -> {make : {0..count}};
{make : i} -> [square : i];

env -> {churn : {0..4}}, (start : ());
[square], [state : 3] -> env;
