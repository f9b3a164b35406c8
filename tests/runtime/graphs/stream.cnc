// A producer that is much faster than its consumer. Each is a chain, or the producer is a range.
$param int count = 400, bytes = 1048576;
$param bool chained = true;
$param int nap = 500;       // microseconds that the consumer takes

[char block[bytes] : i];
[int64_t total : i];

env -> (produce : 0) $when(chained), (produce : {0..count}) $when(!chained), (consume : {0..count});

(produce : i) -> [block : i], (produce : i+1) $when(chained && i+1 < count);
(consume : i) <- [block : i], [before @ total : i-1] $when(i > 0) -> [total : i];

[total : count-1] -> env;
