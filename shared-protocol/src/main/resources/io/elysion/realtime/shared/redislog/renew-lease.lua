#!lua flags=allow-oom
-- include board.lua
local holder, lifetime, wants_rewind_flag = unpack(ARGV, 4)
redis.call('ZADD', LEASES, NOW + lifetime, holder)
redis.call('ZREMRANGEBYSCORE', LEASES, '-inf', NOW - OTHER_SERVER_MEMORY_MS)
redis.call('PEXPIRE', LEASES, lifetime + OTHER_SERVER_MEMORY_MS)
local unsaved_since, deleted, was_tried = unpack(redis.call('HMGET', HEAD, 'unsavedSince', 'deleted', 'compactAfter'))
-- The board is no longer idle, so its rebuild is not tried again before it has been unloaded again.
if was_tried then redis.call('HDEL', HEAD, 'compact') end
if not unsaved_since and not deleted then expire_later() end
return wants_rewind_flag and snapshot_with_rewind_flag() or snapshot()
