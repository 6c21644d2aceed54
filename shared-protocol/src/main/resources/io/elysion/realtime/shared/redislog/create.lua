#!lua flags=allow-oom
-- A full Redis takes a head too, or every retry of an outage would read the whole board from the store.
-- include board.lua
local append, generation, version, saved_at = unpack(ARGV, 4)
if redis.call('EXISTS', HEAD) == 0 then
  start_log(0, append, 'opened', generation, version)
  redis.call('HSET', HEAD, 'savedAt', saved_at)
end
return snapshot()
