#!lua flags=allow-oom
-- Has an open board rebuilt, unless the last try was too recent, or gained nothing and the board is much the same.
-- include board.lua
local size = tonumber(ARGV[4])
local bytes, unsaved_since, failures, seal, after, no_gain_size, no_gain_bytes = unpack(redis.call('HMGET', HEAD,
  'bytes', 'unsavedSince', 'failures', 'seal', 'compactAfter', 'noGainSize', 'noGainBytes'))
if not bytes or failures or seal or (after and tonumber(after) > NOW) then return { 0 } end
-- Its size has changed by less than 2%, and less than its size was logged.
if no_gain_size and math.abs(size - no_gain_size) * 50 < size and bytes - no_gain_bytes < size then return { 0 } end
redis.call('HSET', HEAD, 'full', 1, 'fullSize', size)
if unsaved_since then redis.call('HSET', HEAD, 'hurry', 1) end
if not is_claimed() then due_now() end
return { 1 }
