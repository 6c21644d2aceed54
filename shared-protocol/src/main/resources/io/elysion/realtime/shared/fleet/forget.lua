#!lua flags=allow-oom
-- Drops a silent node, so that rebuilds no longer wait for it. It may have saved without the log, which counts as an outage.
local NODES, REPORTS, OUTAGE, ATTENDANCE = unpack(KEYS)
local node, outage_memory = unpack(ARGV)
local clock = redis.call('TIME')
redis.call('SET', OUTAGE, clock[1] * 1000 + math.floor(clock[2] / 1000), 'PX', outage_memory)
redis.call('ZREM', NODES, node)
redis.call('HDEL', REPORTS, node)
redis.call('DEL', ATTENDANCE)
return {}
