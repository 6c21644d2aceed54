#!lua flags=allow-oom
-- include board.lua
local number, append, generation, lifetime, retiring = unpack(ARGV, 4)
local last, last_append, unsaved_since, seal = unpack(redis.call('HMGET', HEAD,
  'last', 'lastAppend', 'unsavedSince', 'seal'))
if last ~= number or last_append ~= append or unsaved_since or seal then return { 0 } end
if redis.call('ZCOUNT', LEASES, NOW - OUTAGE_MEMORY_MS, '+inf') > 0 then return { 0 } end
redis.call('HSET', HEAD, 'seal', generation, 'sealedUntil', NOW + lifetime, 'retiring', retiring)
return { 1 }
