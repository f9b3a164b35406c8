// Independent steps whose items are larger than the first budget.
$param int loads = 40, stones = 1, bytes = 48 << 20;

[char stone[bytes] : i, k];
[int weight : i];

env -> (hew : {0..loads}, {0..stones}), (weigh : {0..loads});

(hew : i, k) -> [stone : i, k];
(weigh : i) <- [stone : i, {0..stones}] -> [weight : i];

[weight] -> env;
