#!lua flags=allow-oom
-- Notes that the store does not find the board. Returns for how many milliseconds that has been so.
-- include board.lua
local LONGEST_PAUSE_MS = 3600000
local last, since, seen_at = unpack(redis.call('HMGET', HEAD, 'last', 'missingSince', 'missingSeenAt'))
if not last then return { 0 } end
-- Two short failures with an outage or no projector between them are not one long one.
if not since or NOW - seen_at > LONGEST_PAUSE_MS then since = NOW end
redis.call('HSET', HEAD, 'missingSince', since, 'missingSeenAt', NOW)
redis.call('ZADD', DUE, 'NX', NOW, BOARD)
return { NOW - since }
