#!lua flags=allow-oom
-- include board.lua
local holder, departure = unpack(ARGV, 4)
local released = redis.call('ZREM', LEASES, holder)
local last, unsaved_since, asked = unpack(redis.call('HMGET', HEAD, 'last', 'unsavedSince', 'compactAsked'))
local wants_compaction = departure == 'IDLE_AND_LARGE' or (departure == 'IDLE' and asked)
if wants_compaction and last and not is_leased() then
  redis.call('HSET', HEAD, 'compact', 1)
  redis.call('HDEL', HEAD, 'compactAfter', 'compactTries')
  if not unsaved_since and not is_claimed() then due_now() end
end
return { released }
