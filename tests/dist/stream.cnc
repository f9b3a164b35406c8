// A stream of items from the first rank to two readers on the last, each slower than the writer.
$param int64_t count = 4, words = 2;
$param int delay = 0;                   // microseconds

[int64_t made : k];
[int64_t parcel[words] : k];
[int64_t sum : k];
env -> (make : {0..count}), (peek : {0..count}), (add : {0..count});

(make : k) rank=0;
(peek : k) rank=$RANKS - 1;
(add : k) rank=-1;
(make : k) <- [before @ made : k - 1] $when(k > 0) -> [now @ made : k], [parcel : k];
(peek : k) <- [parcel : k];
(add : k) <- [parcel : k], [before @ sum : k - 1] $when(k > 0) -> [now @ sum : k];

[sum : count - 1] -> env;
