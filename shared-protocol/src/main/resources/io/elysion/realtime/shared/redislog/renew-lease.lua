#!lua flags=allow-oom
-- include board.lua
local holder, lifetime = unpack(ARGV, 4)
redis.call('ZADD', LEASES, NOW + lifetime, holder)
redis.call('ZREMRANGEBYSCORE', LEASES, '-inf', NOW - OUTAGE_MEMORY_MS)
redis.call('PEXPIRE', LEASES, lifetime + OUTAGE_MEMORY_MS)
local unsaved_since, deleted = unpack(redis.call('HMGET', HEAD, 'unsavedSince', 'deleted'))
if not unsaved_since and not deleted then expire_later() end
return snapshot()
