#!lua
-- Keeps a node's slots counting. Returns 1 if the node was not known as alive, so that its slots may be missing.
local nodes = KEYS[1]
local former, node, lifetime = unpack(ARGV)
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

redis.call('ZREMRANGEBYSCORE', nodes, '-inf', now)
if former ~= node then redis.call('ZREM', nodes, former) end
local added = redis.call('ZADD', nodes, now + lifetime, node)
redis.call('PEXPIRE', nodes, lifetime)
return { added }
