#!lua flags=allow-oom
-- While the board has a lease, the wish waits for release-lease.lua.
-- include board.lua
local last, unsaved_since = unpack(redis.call('HMGET', HEAD, 'last', 'unsavedSince'))
if not last then return { 0 } end
redis.call('HSET', HEAD, 'compactAsked', 1, 'orderAt', NOW)
redis.call('HDEL', HEAD, 'orderState', 'orderOutcome')
if not is_leased() then
  redis.call('HSET', HEAD, 'compact', 1)
  redis.call('HDEL', HEAD, 'compactAfter', 'compactTries')
  if not unsaved_since and not is_claimed() then due_now() end
end
return { NOW }
