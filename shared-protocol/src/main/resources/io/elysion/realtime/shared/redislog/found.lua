#!lua flags=allow-oom
-- include board.lua
if redis.call('HDEL', HEAD, 'missingSince', 'missingSeenAt') == 0 then return { 0 } end
redis.call('HDEL', HEAD, 'failures', 'error')
if not is_claimed() then due_now() end
announce()
return { 1 }
