// Independent pairs of steps, each with an item that is larger than the first budget.
$param int count = 16, bytes = 48 << 20;

[char stone[bytes] : i];
[int weight : i];

env -> (hew : {0..count}), (weigh : {0..count});

(hew : i) -> [stone : i];
(weigh : i) <- [stone : i] -> [weight : i];

[weight] -> env;
