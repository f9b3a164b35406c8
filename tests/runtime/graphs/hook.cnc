// Each instance calls the host's function.
$param int count = 1;

[int result : i];

env -> (call : {0..count});
(call : i) -> [result : i];
[result : {0..count}] -> env;
