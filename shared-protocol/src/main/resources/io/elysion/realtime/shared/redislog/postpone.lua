#!lua flags=allow-oom
-- Ends a claim without a save. The board stays on the schedule only if it has something to be done.
-- include board.lua
local token, delay, error = unpack(ARGV, 4)
if not holds_claim(token) then return { 0 } end
redis.call('HDEL', CLAIMS, BOARD)

local unsaved_since, seal, compact, missing = unpack(redis.call('HMGET', HEAD,
  'unsavedSince', 'seal', 'compact', 'missingSince'))
if not unsaved_since and not seal and not compact and not missing then
  redis.call('ZREM', DUE, BOARD)
  return { 1 }
end
redis.call('ZADD', DUE, NOW + delay, BOARD)
if error ~= '' then
  redis.call('HINCRBY', HEAD, 'failures', 1)
  redis.call('HSET', HEAD, 'error', error)
  redis.call('HDEL', HEAD, 'hurry')
  announce()
end
return { 1 }
