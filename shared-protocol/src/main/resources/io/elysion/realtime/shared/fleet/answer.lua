#!lua flags=allow-oom
-- Records a node's answer to an order. A full Redis takes it too, since that is when operators give orders.
local ANSWERS, node, answer, lifetime = KEYS[1], unpack(ARGV)
redis.call('HSET', ANSWERS, node, answer)
redis.call('PEXPIRE', ANSWERS, lifetime)
return { 1 }
